#include "gate/live/live_gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gate/statistics/sign_test.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

std::string BudgetText(Seconds time) {
  const double seconds = std::ceil(time.count());
  return seconds < 120 ? fmt::format("{}s", seconds) : fmt::format("{}m", std::ceil(seconds / 60));
}

[[noreturn]] void RefuseBudget(const GateOptions& options, size_t rounds,
                               const RoundsSummary& so_far) {
  const std::string start =
      fmt::format("a budget of {} is too small to ever fail: that takes {} rounds",
                  FormatDuration(options.budget), rounds);
  if (so_far.time_of_round == Seconds::zero())
    throw UsageError(start +
                     ", and not one has ended. Give a far larger --budget, or select fewer cases");
  throw UsageError(
      fmt::format("{}, of about {:.2g} s each. Give --budget {}, which leaves room for noise, or "
                  "select fewer cases",
                  start, so_far.time_of_round.count(),
                  BudgetText(options.budget_shares * so_far.time_to_fail)));
}

// The method, and the notes on how the rounds went.
Commentary DescribeRounds(const Judgement& judged, const GatePlan& plan,
                          const RoundsSummary& rounds, const GateOptions& options) {
  const Seconds time = rounds.time;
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

  if (rounds.program_runs > 0)
    said.method +=
        fmt::format(" Each program was timed in {}.", Counted(rounds.program_runs, "run"));
  if (rounds.is_program_clocked)
    said.notes.emplace_back(
        "The program runs for a fixed time, so the new side's times are those that the base's work "
        "would take it.");
  const bool has_open_cases =
      std::ranges::count(cases, Status::kUndecided, &CaseVerdict::status) > 0;
  if (has_open_cases && record.has_stopped_at_failure) {
    said.notes.emplace_back(
        plan.fails_fast
            ? "--fail-fast ended the gate with cases open."
            : "The gate fails in any case, so it did not wait for the undecided times.");
  } else if (has_open_cases && rounds.rounds_within_budget) {
    std::string advice = "A larger --budget is unlikely to decide them: use a quieter machine.";
    if (const auto more = record.rounds_still_needed;
        more && rounds.time_of_round > Seconds::zero()) {
      const Seconds enough =
          std::max(options.budget, time) + kMarginOfAdvice * (*more * rounds.time_of_round);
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

GateOutcome JudgeGate(MeasuredGate& gate, const GateOptions& options) {
  const GatePlan& plan = gate.plan();
  const Judgement judged = JudgeLive(plan, gate);
  const RoundsSummary rounds = gate.EndRounds();
  // A gate that cannot fail is refused, since --undecided warn would make it always pass.
  const size_t needed = FewestRoundsToFail(plan.tests);
  if (judged.verdict->Code() == ExitCode::kUndecided && rounds.rounds_within_budget &&
      std::min(judged.record.rounds, *rounds.rounds_within_budget) < needed)
    RefuseBudget(options, needed, rounds);

  const bool is_same_code = judged.record.rounds > 0 && rounds.is_same_code;
  Commentary said = DescribeRounds(judged, plan, rounds, options);
  if (is_same_code && !options.is_of_baseline) said.notes.emplace_back(kSameCodeWarning);
  if (std::ranges::count(judged.verdict->cases, Status::kSlower, &CaseVerdict::status) > 0)
    options.announce(judged.verdict);
  const Verdict verdict = options.explains ? gate.Explain(judged) : judged.verdict;
  return {verdict.With(said), plan.tests, judged.record, rounds.time, rounds.loaded, is_same_code};
}

}  // namespace clgate
