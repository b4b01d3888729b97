#include "gate/live/live_gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "gate/live/explain.hpp"
#include "gate/live/explain_program.hpp"
#include "gate/measure/identical_rounds.hpp"
#include "gate/measure/process_rounds.hpp"
#include "gate/measure/program_rounds.hpp"
#include "gate/measure/total_rounds.hpp"
#include "gate/measure/turn_rounds.hpp"
#include "gate/statistics/sign_test.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/pinning.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

// The cases that are left are noisy, so their rounds so far are a poor guide.
constexpr double kMarginOfAdvice = 3;

std::string BudgetText(Seconds time) {
  const double seconds = std::ceil(time.count());
  return seconds < 120 ? fmt::format("{}s", seconds) : fmt::format("{}m", std::ceil(seconds / 60));
}

// The two sources of a gate's rounds.
struct Rounds {
  const SuiteRounds& suite;
  const ProgramRounds& program;

  bool has_run_out() const { return suite.has_run_out() || program.has_run_out(); }
  // Of a source that has run out.
  size_t Fewest(const RoundRecord& record) const {
    return std::min({record.rounds, suite.has_run_out() ? suite.rounds_begun() : SIZE_MAX,
                     program.has_run_out() ? program.rounds() : SIZE_MAX});
  }
  Seconds TimeOfOne() const { return suite.RoundTime().value_or(Seconds()) + program.RoundTime(); }
};

[[noreturn]] void RefuseBudget(const GateOptions& options, size_t rounds, const Rounds& so_far,
                               Seconds time_before) {
  const std::string start =
      fmt::format("a budget of {} is too small to ever fail: that takes {} rounds",
                  FormatDuration(options.budget), rounds);
  if (so_far.TimeOfOne() == Seconds::zero())
    throw UsageError(start +
                     ", and not one has ended. Give a far larger --budget, or select fewer cases");
  const Seconds enough = so_far.suite.EnoughTime(rounds).value_or(Seconds()) +
                         kMarginOfAdvice * (rounds * so_far.program.RoundTime());
  throw UsageError(
      fmt::format("{}, of about {:.2g} s each. Give --budget {}, which leaves room for noise, or "
                  "select fewer cases",
                  start, so_far.TimeOfOne().count(),
                  BudgetText(options.budget_shares * (time_before + enough))));
}

bool IsSameCode(const PlannedGate& gate, const BothSides<LoadedFiles>& loaded) {
  const auto& [base, next] = gate.sides();
  // A side that has not run has logged nothing.
  const bool are_known = (loaded[0].is_known && loaded[1].is_known) ||
                         std::ranges::any_of(gate.plan().cases, &Pairing::is_identical);
  return !IsScript(next.suite.program) && !DriversDiffer(base.setup, next.setup) &&
         base.setup.environment == next.setup.environment && gate.has_equal_hashes() && are_known &&
         HaveSameLibraries(loaded[0], loaded[1]) && HaveSameData(loaded[0], loaded[1]);
}

// The method, and the notes on how the rounds went.
Commentary DescribeRounds(const Judgement& judged, const GatePlan& plan, const Rounds& rounds,
                          const GateOptions& options, Seconds time) {
  const std::vector<CaseVerdict>& cases = judged.verdict->cases;
  const RoundRecord& record = judged.record;
  size_t begun = record.rounds;
  for (const CaseVerdict& row : cases) begun = std::max(begun, row.rounds);
  Commentary said{.method =
                      fmt::format("Live, {}: {} in {:.0f} s.",
                                  plan.in_turns ? "in turns" : "by alternating whole processes",
                                  Counted(begun, "round"), time.count())};
  if (begun == 1 && std::ranges::any_of(cases, &CaseVerdict::is_identical) &&
      std::ranges::none_of(cases, &CaseVerdict::rounds))
    said.method = fmt::format("Live, with no case to time, in {:.0f} s.", time.count());

  if (rounds.program.rounds() > 0)
    said.method +=
        fmt::format(" Each program was timed in {}.", Counted(rounds.program.rounds(), "run"));
  if (rounds.program.is_clocked())
    said.notes.emplace_back(
        "The program runs for a fixed time, so the new side's times are those that the base's work "
        "would take it.");
  const bool has_open_cases =
      std::ranges::count(cases, Status::kUndecided, &CaseVerdict::status) > 0;
  if (has_open_cases && record.has_stopped_at_failure) {
    said.notes.emplace_back("--fail-fast ended the gate with cases open.");
  } else if (has_open_cases && rounds.has_run_out()) {
    std::string advice = "A larger --budget is unlikely to decide them: use a quieter machine.";
    if (const auto more = record.rounds_still_needed;
        more && rounds.TimeOfOne() > Seconds::zero()) {
      const Seconds enough =
          std::max(options.budget, time) + kMarginOfAdvice * (*more * rounds.TimeOfOne());
      advice = fmt::format("By the rounds so far, --budget {} would decide them.",
                           BudgetText(options.budget_shares * enough));
    }
    said.notes.push_back("The budget ended with cases open. " + advice);
  }
  if (const auto& [dropped, kept] = record.throttled_turns; dropped + kept > 0) {
    said.notes.push_back(
        fmt::format("The GPU throttled in {}. Of those, {} were dropped on both sides, and {} "
                    "count, since their "
                    "rounds had too few others.",
                    Counted(dropped + kept, "turn"), dropped, kept));
  }
  if (record.cases_by_cpu_time > 0) {
    said.notes.push_back(fmt::format(
        "Other programs crowded the CPUs, so CPU time stood in for the time of {}. That misses a "
        "small loss of parallelism.",
        Counted(record.cases_by_cpu_time, "case")));
  }
  return said;
}

}  // namespace

bool GateOutcome::HasBaseFailed() const {
  return std::ranges::any_of(verdict->cases, [&](const CaseVerdict& row) {
    return !verdict->IsTotal(row) &&
           (row.status == Status::kFixed || (row.lacks_base && !row.base));
  });
}

GateOutcome GateLive(const Suite& base, const Suite& next, const Policy& policy,
                     const GateOptions& options) {
  const auto start = NowWithoutWaits();
  const PlannedGate gate(base, next, policy, options);
  const GatePlan& plan = gate.plan();
  const auto spent = [&] { return NowWithoutWaits() - start; };
  const Seconds time_before = spent() - gate.proof_time();

  BothSides<Side> sides = gate.sides();
  const std::vector<size_t> cpus =
      options.leaves_threads_free ? std::vector<size_t>() : PlanPinning(sides);
  std::unique_ptr<SuiteRounds> rounds;
  if (const Seconds budget = options.budget - time_before; plan.in_turns) {
    rounds = std::make_unique<TurnRounds>(sides, budget, policy.metrics, cpus);
  } else {
    rounds = std::make_unique<ProcessRounds>(
        sides, BothSides<const Results*>{&gate.listings()[0].cases, &gate.listings()[1].cases},
        budget);
  }
  IdenticalRounds all_rounds(*rounds, plan, sides[1]);
  TotalRounds with_total(all_rounds, plan.program.summands);

  ProgramRounds with_program(with_total, *rounds, gate.programs(), options.budget - time_before,
                             options.is_budget_given);
  const Judgement judged = JudgeLive(plan, with_program);
  const Rounds both{*rounds, with_program};
  // A gate that cannot fail is refused, since --undecided warn would make it always pass.
  const size_t needed = FewestRoundsToFail(plan.tests);
  if (judged.verdict->Code() == ExitCode::kUndecided && both.has_run_out() &&
      both.Fewest(judged.record) < needed)
    RefuseBudget(options, needed, both, time_before);

  const Seconds time = spent();
  const BothSides<LoadedFiles> loaded = {gate.LoadedBy(0), gate.LoadedBy(1)};
  const bool is_same_code = judged.record.rounds > 0 && IsSameCode(gate, loaded);
  Commentary said = DescribeRounds(judged, plan, both, options, time);
  if (is_same_code && !options.is_of_baseline) said.notes.emplace_back(kSameCodeWarning);
  rounds->AwaitProcesses();
  const Verdict verdict =
      options.explains
          ? ExplainedByTraces(Explained(judged, plan, sides,
                                        {base.replayed.get(), next.replayed.get()}, options.keep),
                              {gate.programs(), with_program.is_clocked(), options.trace})
          : judged.verdict;
  return {verdict.With(said), plan.tests, judged.record, time, loaded, is_same_code};
}

}  // namespace clgate
