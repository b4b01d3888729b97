#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/git/separate_builds.hpp"
#include "gate/git/worktree.hpp"
#include "gate/outputs/outputs.hpp"
#include "gate/outputs/phrases.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate::commands {
namespace {

struct BisectOptions {
  std::string good, bad, build, required_device;
  Suite suite;  // as the user has named it
  RecordFlags record;
  Machines machines;
  GateOptions gate;
  PolicyOptions policy;

  explicit BisectOptions(CommandLine& line) {
    line.ExplainExitCodes(
        "0 it found the commit, 2 bad usage or input, 3 broken, 4 it cannot decide.");
    line.AddText("GOOD!", "A revision that is fast and right", good);
    line.AddText("BAD!", "A later one that is slow, or wrong", bad);
    line.AddText("--build", "The shell command that builds the suite; workload files need none",
                 build);
    line.AddText("--suite!", "Where that leaves the suite", suite.program);
    suite.arguments = line.TakeSuiteArguments();
    DeclareEnvironment(line, "--env", "NAME=VALUE; {worktree} is the commit's checkout",
                       suite.environment);
    DeclareRequiredDevice(line, required_device);
    record.Declare(line);
    MachineOptions on;
    on.Declare(line, MachineOptions::Count::kSeveral);
    DeclareLiveOptions(line, gate);
    DeclareShortcuts(line, gate);
    policy.DeclareForGate(line);
    line.Parse();
    machines = on.Named();
    suite = machines.Bind(suite);
  }
};

// While looking for a wrong output, no time is slow enough to be worth a round.
constexpr double kAnyTime = 100;

// The base has a figure only if its own output is right.
bool HasWrongOutput(const CaseVerdict& row) {
  return row.status == Status::kBroken && row.base && row.problem && row.problem->is_wrong_result();
}

// Every commit is gated against GOOD, so that slowdowns too small to show one by one still add up.
class Bisection {
 public:
  Bisection(const BisectOptions& options, const std::string& good, const std::string& bad)
      : options_(options),
        policy_(options.policy.Load()),
        good_(good),
        bad_(bad),
        good_tree_(good),
        moving_tree_(bad),
        base_(BuildIn(good_tree_, Purpose::kBase)) {
    // What a pull request has accepted is still what the user is looking for.
    for (Policy::Rule& rule : policy_.rules) rule.slower.reset();
  }

  ExitCode Run() {
    const Verdict ends = Judge(base_);
    std::cout << TerminalText(ends, false);
    if (!Narrow(ends)) {
      std::cout << fmt::format(
          "Cannot decide: no case is shown to be slower or wrong in {} than in {}.\n", options_.bad,
          options_.good);
      return ends->Code() == ExitCode::kBroken ? ExitCode::kBroken : ExitCode::kUndecided;
    }
    std::string answer = moving_tree_.Bisect({"start", bad_, good_});
    while (answer.starts_with("Bisecting:")) answer = moving_tree_.Bisect({MarkOfThisCommit()});
    if (answer.find("is the first") == std::string::npos) {
      std::cout << "Cannot decide: commits that could not be judged hide the first bad one.\n"
                << answer << '\n';
      return ExitCode::kUndecided;
    }
    return Confirm(Git(moving_tree_.root(), {"rev-parse", "refs/bisect/bad"}));
  }

 private:
  Suite BuildIn(const Worktree& tree, Purpose purpose) const {
    Suite wanted = options_.suite;
    wanted.record = options_.record.For(purpose, options_.policy);
    return tree.BuildSuite(options_.build, wanted);
  }

  Verdict Judge(const Suite& base) const {
    const Suite next = BuildIn(moving_tree_, Purpose::kNewSide);
    const GateOutcome outcome = options_.machines.Gate(base, next, policy_, options_.gate);
    RequireSeparateBuilds(base, next, outcome.loaded);
    // Only now is it known what the suites have read on another machine.
    if (next.machine) {
      good_tree_.RequireOwnFiles(outcome.loaded[0], {}, /*has_failed=*/false);
      moving_tree_.RequireOwnFiles(outcome.loaded[1], {}, /*has_failed=*/false);
    }
    return outcome.verdict;
  }

  // To the worst case alone: it is the quickest to decide, and another may have another cause.
  bool Narrow(const Verdict& ends) {
    const CaseVerdict* worst = ends->Worst([](const CaseVerdict& row) {
      return HasWrongOutput(row) || row.status == Status::kSlower;
    });
    if (worst == nullptr) return false;
    wanted_ = *worst;
    if (!worst->metric.is_of_program()) policy_.metrics = {worst->metric};
    policy_.filter = Filter("^" + Pattern::Literal(wanted_.name) + "$");
    SetThreshold(1.0 / 2);
    return true;
  }

  // The user's threshold may be as large as the slowdown, and a slow commit could then pass.
  void SetThreshold(double share_of_slowdown) {
    for (Policy::Rule& rule : policy_.rules) rule.threshold.reset();
    policy_.threshold =
        HasWrongOutput(wanted_) ? kAnyTime : std::expm1(share_of_slowdown * wanted_.Slowdown());
  }

  bool ShowsTheFault(const Verdict& verdict) const {
    return HasWrongOutput(wanted_) ? std::ranges::any_of(verdict->cases, HasWrongOutput)
                                   : verdict->Code() == ExitCode::kRegression;
  }

  std::string MarkOfThisCommit() const {
    std::string mark = "skip";
    std::string why;
    try {
      const Verdict verdict = Judge(base_);
      why = Headline(verdict);
      const bool was_compared = std::ranges::any_of(
          verdict->cases, [](const CaseVerdict& row) { return row.change.has_value(); });
      if (verdict->Code() == ExitCode::kPass && was_compared) mark = "good";
      if (ShowsTheFault(verdict)) mark = "bad";
    } catch (const std::exception& error) {
      why = TerminalText(error);
    }
    std::cout << fmt::format("{}: {}\n  {}\n", mark, Summary("HEAD"), why) << std::flush;
    return mark;
  }

  // One wrong mark sends a bisection to an innocent commit, which is no slower than its parent.
  ExitCode Confirm(const std::string& culprit) {
    good_tree_.MoveTo(culprit + "^");
    moving_tree_.MoveTo(culprit);
    SetThreshold(1.0 / 8);
    const Verdict step = Judge(BuildIn(good_tree_, Purpose::kBase));
    std::cout << "Against its parent:\n" << TerminalText(step, false);
    if (!ShowsTheFault(step)) {
      std::cout << fmt::format(
          "Cannot decide: the search ended at\n{}\nbut its parent does not confirm that. The "
          "change may have built up over many commits.\n",
          Summary(culprit));
      return ExitCode::kUndecided;
    }
    std::cout << fmt::format("The first commit that {} {} is\n{}\n",
                             HasWrongOutput(wanted_) ? "breaks" : "slows", Printable(wanted_.name),
                             Summary(culprit));
    return ExitCode::kPass;
  }

  std::string Summary(const std::string& revision) const {
    return Printable(Git(moving_tree_.root(), {"log", "-1", "--format=%H %s", revision}));
  }

  const BisectOptions& options_;
  Policy policy_;
  std::string good_, bad_;
  Worktree good_tree_, moving_tree_;
  Suite base_;
  CaseVerdict wanted_;
};

}  // namespace

ExitCode Bisect(CommandLine& line) {
  const BisectOptions options(line);
  const std::string good = CommitOf(options.good);
  const std::string bad = CommitOf(options.bad);
  if (good == bad || Git(".", {"merge-base", good, bad}) != good) {
    throw UsageError(fmt::format("{} must be an ancestor of {}", options.good, options.bad));
  }
  return Bisection(options, good, bad).Run();
}

}  // namespace clgate::commands
