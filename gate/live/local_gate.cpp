#include "gate/live/local_gate.hpp"

#include <algorithm>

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

namespace clgate {
namespace {

bool IsSameCode(const PlannedGate& gate, const BothSides<LoadedFiles>& loaded) {
  const auto& [base, next] = gate.sides();
  // A side that has not run has logged nothing.
  const bool are_known = (loaded[0].is_known && loaded[1].is_known) ||
                         std::ranges::any_of(gate.plan().cases, &Pairing::is_identical);
  return !IsScript(next.suite.program) && !DriversDiffer(base.setup, next.setup) &&
         base.setup.environment == next.setup.environment && gate.has_equal_hashes() && are_known &&
         HaveSameLibraries(loaded[0], loaded[1]) && HaveSameData(loaded[0], loaded[1]);
}

class LocalGate : public MeasuredGate {
 public:
  LocalGate(const Suite& base, const Suite& next, const Policy& policy, const GateOptions& options)
      : replayed_{base.replayed, next.replayed},
        policy_(policy),
        options_(options),
        gate_(base, next, policy, options) {}

  const GatePlan& plan() const override { return gate_.plan(); }

  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) override {
    return program_.MeasureRound(std::move(cases), receive);
  }

  RoundsSummary EndRounds() override {
    suite_->EraseProgress();
    program_.EraseProgress();
    const size_t needed = FewestRoundsToFail(plan().tests);
    RoundsSummary summary{
        .time = NowWithoutWaits() - start_,
        .time_of_round = suite_->RoundTime().value_or(Seconds()) + program_.RoundTime(),
        .time_to_fail = time_before_ + suite_->EnoughTime(needed).value_or(Seconds()) +
                        kMarginOfAdvice * (needed * program_.RoundTime()),
        .program_runs = program_.rounds(),
        .is_program_clocked = program_.is_clocked(),
        .loaded = {gate_.LoadedBy(0), gate_.LoadedBy(1)}};
    if (suite_->has_run_out() || program_.has_run_out())
      summary.rounds_within_budget =
          std::min(suite_->has_run_out() ? suite_->rounds_begun() : SIZE_MAX,
                   program_.has_run_out() ? program_.rounds() : SIZE_MAX);
    summary.is_same_code = IsSameCode(gate_, summary.loaded);
    suite_->AwaitProcesses();
    return summary;
  }

  Verdict Explain(const Judgement& judged) override {
    return ExplainedByTraces(
        Explained(judged, plan(), sides_, {replayed_[0].get(), replayed_[1].get()}, options_.keep),
        {gate_.programs(), program_.is_clocked(), options_.trace});
  }

 private:
  std::unique_ptr<SuiteRounds> RoundsOfSuite() {
    const PinPlan pins = options_.leaves_threads_free ? PinPlan() : PlanPinning(sides_);
    if (gate_.plan().in_turns)
      return std::make_unique<TurnRounds>(sides_, budget_, policy_.metrics, pins);
    return std::make_unique<ProcessRounds>(
        sides_, BothSides<const Results*>{&gate_.listings()[0].cases, &gate_.listings()[1].cases},
        budget_);
  }

  std::chrono::steady_clock::time_point start_ = NowWithoutWaits();
  BothSides<std::shared_ptr<const Replayed>> replayed_;
  Policy policy_;
  GateOptions options_;
  PlannedGate gate_;
  Seconds time_before_ = NowWithoutWaits() - start_ - gate_.proof_time();
  Seconds budget_ = options_.budget - time_before_;
  BothSides<Side> sides_ = gate_.sides();

  // Each of these gives the rounds of the one before it, and those of its own cases.
  std::unique_ptr<SuiteRounds> suite_ = RoundsOfSuite();
  IdenticalRounds identical_{*suite_, gate_.plan(), sides_[1]};
  TotalRounds total_{identical_, gate_.plan().program.summands};
  ProgramRounds program_{total_, *suite_, gate_.programs(), budget_, options_.is_budget_given};
};

}  // namespace

std::unique_ptr<MeasuredGate> OpenLocalGate(const Suite& base, const Suite& next,
                                            const Policy& policy, const GateOptions& options) {
  return std::make_unique<LocalGate>(base, next, policy, options);
}

}  // namespace clgate
