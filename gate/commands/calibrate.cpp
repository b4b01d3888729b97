#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/commands/verdict_outputs.hpp"
#include "gate/outputs/phrases.hpp"
#include "gate/statistics/power.hpp"
#include "gate/statistics/sign_test.hpp"
#include "io/text.hpp"

namespace clgate::commands {
namespace {

// Replaying more rounds than this takes long and changes little.
constexpr double kMostRounds = 200;

struct Trials {
  std::map<ExitCode, int> verdicts;
  std::map<std::string, std::vector<double>> noise;
  size_t tests = 0;
  size_t rounds = 0;
  Seconds time{0};

  void Add(const GateOutcome& outcome) {
    ++verdicts[outcome.verdict->Code()];
    for (const auto& [name, slowdowns] : outcome.record.slowdowns) {
      if (!slowdowns.empty()) std::ranges::copy(slowdowns, std::back_inserter(noise[name]));
    }
    tests = outcome.tests;
    rounds += outcome.record.rounds;
    time += outcome.time;
  }
};

std::string PowerTable(const Trials& trials, const Policy& policy, Seconds budget) {
  const double rounds =
      std::min(kMostRounds, budget / trials.time * static_cast<double>(trials.rounds));
  std::multimap<double, std::string, std::greater<>> lines;
  for (const auto& [name, noise] : trials.noise) {
    const std::optional<double> smallest = SmallestCaughtSlowdown(
        noise, policy.For(name).limits(), trials.tests, static_cast<size_t>(rounds));
    lines.emplace(smallest.value_or(INFINITY),
                  fmt::format("{:>8}{:>7.1f}%  {}\n", smallest ? ChangeText(*smallest) : "none",
                              100 * RobustDeviation(noise), Printable(name)));
  }
  std::string table = fmt::format("{:>8}{:>8}  case\n", "caught", "noise");
  for (const auto& [smallest, line] : lines) table += line;
  return table +
         "\ncaught: the smallest slowdown that fails 9 runs in 10, estimated by replaying these "
         "rounds."
         "\nnoise: the spread of new/base from round to round.\n";
}

}  // namespace

ExitCode Calibrate(CommandLine& line) {
  SuiteOption named;
  std::optional<int> wanted_trials;
  GateOptions options;
  options.identical_cases = IdenticalCases::kTimed;
  PolicyOptions policy_options;
  named.Declare(line);
  line.AddCount("--trials", "How many gates (default: 5)", wanted_trials);
  DeclareLiveOptions(line, options);
  policy_options.DeclareForGate(line);
  line.Parse();

  const Suite base = named.Find(Purpose::kBase, policy_options);
  const Policy policy = policy_options.Load();
  const int count = wanted_trials.value_or(5);
  Trials trials;
  for (int trial = 1; trial <= count; ++trial) {
    Suite next = named.Find(Purpose::kNewSide, policy_options);
    next.machine = base.machine;  // so that all trials share one connection
    const GateOutcome outcome = GateLive(base, next, policy, options);
    if (outcome.verdict->Code() == ExitCode::kBroken)
      return VerdictOutputs().Publish(outcome.verdict);
    std::cerr << fmt::format("Trial {} of {}: {}\n", trial, count, Headline(outcome.verdict));
    trials.Add(outcome);
  }
  std::cout << PowerTable(trials, policy, options.budget)
            << fmt::format(
                   "{} of the suite against itself: {} false alarms, {} undecided, "
                   "{:.0f} s each\n",
                   Counted(static_cast<size_t>(count), "trial"),
                   trials.verdicts[ExitCode::kRegression], trials.verdicts[ExitCode::kUndecided],
                   trials.time.count() / count);
  return ExitCode::kPass;
}

}  // namespace clgate::commands
