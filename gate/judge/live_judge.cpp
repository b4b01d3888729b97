#include "gate/judge/live_judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "gate/judge/case_judge.hpp"
#include "gate/judge/launch_rows.hpp"
#include "gate/judge/program_rules.hpp"
#include "gate/judge/whole_time.hpp"
#include "io/error.hpp"
#include "protocol/case_name.hpp"

namespace clgate {

namespace {

using Judges = std::map<const Pairing*, CaseJudge>;

// A program that has failed already still shows its times. After this many rounds, only a case
// that looks slower gets more, so that the verdict has all that a deliberate change needs.
constexpr size_t kRoundsAfterFailure = 15;

bool HasWrongOutput(const GatePlan& plan) {
  const auto is_wrong = [](const Pairing& pairing) {
    return !pairing.policy.is_ignored && pairing.finding.status <= Status::kChanged;
  };
  return std::ranges::any_of(plan.cases, is_wrong) ||
         (plan.program.result && is_wrong(plan.program.result->pairing));
}

bool HasLargerCount(const GatePlan& plan, bool transfers_follow_clock) {
  Findings scratch = plan.heading;
  JudgeCounts(plan.program, transfers_follow_clock, scratch);
  return std::ranges::any_of(scratch.cases,
                             [](const CaseVerdict& row) { return row.status <= Status::kSlower; });
}

// What the rounds show of a program as a whole, beyond its cases' own verdicts.
class WholeEvidence {
 public:
  explicit WholeEvidence(const GatePlan& plan) : whole_{plan.program.is_timed} {
    for (const Pairing& pairing : plan.cases) {
      if (pairing.program_metrics == std::vector{Metric::Named(counters::kPrintedHigher)})
        whole_.rates.insert(pairing.name);
      if (pairing.name == kWorkTime) whole_.asked_threshold = AskedThresholdOf(pairing.policy);
    }
    for (const Summand& launch : plan.program.summands)
      whole_.weights[launch.pairing.name] = launch.base_weight;
  }

  void Add(const Pairing& pairing, const CaseRound& round) {
    transfers_follow_clock_ |= round.transfers_follow_clock;
    if (pairing.name != kWorkTime || !round.base || !round.next) return;
    moved_rounds_ += HasTimeMoved(*round.base, *round.next) ? 1U : 0U;
    whole_.has_only_moved |= Evidence(moved_rounds_, ++rounds_) >= 1 / kAlpha;
  }

  const WholeTime& whole() const { return whole_; }
  bool transfers_follow_clock() const { return transfers_follow_clock_; }

  // The cases that need no more rounds and cannot fail, since the whole settles them.
  std::set<const Pairing*> Outranked(const Judges& judges) const {
    std::set<const Pairing*> outranked;
    if (!whole_.is_judged) return outranked;
    WholeTime whole = whole_;
    std::map<const Pairing*, std::vector<CaseVerdict>> rows;
    for (const auto& [pairing, judge] : judges) {
      for (CaseVerdict& row : rows[pairing] = judge.Rows()) {
        row.threshold = pairing->policy.threshold;
        whole.Consider(row);
      }
    }
    for (auto& [pairing, own] : rows) {
      const auto is_outranked = [&](CaseVerdict& row) {
        return row.rounds >= kFewestRoundsToPass && whole.Outrank(row);
      };
      if (std::ranges::all_of(own, is_outranked)) outranked.insert(pairing);
    }
    return outranked;
  }

 private:
  WholeTime whole_;
  size_t rounds_ = 0, moved_rounds_ = 0;
  bool transfers_follow_clock_ = false;
};

}  // namespace

Judgement JudgeLive(const GatePlan& plan, RoundSource& source) {
  Findings verdict = plan.heading;
  const CaseRules rules(verdict, /*demands_base=*/true);
  Judges judges;
  for (const Pairing& pairing : plan.cases)
    judges.try_emplace(&pairing, pairing, rules, plan.tests);
  RoundRecord record;
  WholeEvidence evidence(plan);
  const auto receive = [&](const Pairing& pairing, const CaseRound& round) {
    judges.at(&pairing).Add(round);
    evidence.Add(pairing, round);
    record.throttled_turns += round.throttled_turns;
  };
  try {
    for (;; ++record.rounds) {
      std::vector<const Pairing*> open, failing;
      bool has_failed = false;
      const std::set<const Pairing*> outranked = evidence.Outranked(judges);
      for (const auto& [pairing, judge] : judges) {
        if (outranked.contains(pairing)) continue;
        // A part's failure stands only once the whole is known.
        const bool may_fail = !plan.program.is_timed || pairing->name != kDeviceTime;
        if (judge.is_open()) open.push_back(pairing);
        if (plan.fails_fast && may_fail && judge.is_failing()) failing.push_back(pairing);
        has_failed |= may_fail && judge.has_failed();
      }
      record.has_stopped_at_failure = plan.fails_fast && has_failed;
      if (record.rounds >= kRoundsAfterFailure
              ? HasWrongOutput(plan) || (plan.program.is_timed && has_failed) ||
                    HasLargerCount(plan, evidence.transfers_follow_clock())
              : plan.fails_fast && record.rounds > 0 && HasWrongOutput(plan)) {
        std::erase_if(open, [&](const Pairing* pairing) {
          return plan.fails_fast || !judges.at(pairing).looks_slower();
        });
        record.has_stopped_at_failure |= open.empty();
      }
      if (open.empty() || record.has_stopped_at_failure ||
          !source.MeasureRound(failing.empty() ? open : failing, receive))
        break;
    }
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    // The cases keep what the earlier rounds found.
    verdict.faults.push_back(
        fmt::format("The gate stopped in round {}: {}", record.rounds + 1, error.what()));
  }
  for (const auto& [pairing, judge] : judges) {
    AddCase(*pairing, judge.Rows(), verdict);
    record.slowdowns[pairing->name] = judge.Slowdowns();
    record.evidence[pairing->name] = judge.KernelEvidence();
    record.cases_by_cpu_time += judge.is_by_cpu_time() ? 1U : 0U;
    const std::optional<size_t> needed = judge.RoundsStillNeeded();
    record.rounds_still_needed = needed && record.rounds_still_needed
                                     ? std::max(needed, record.rounds_still_needed)
                                     : std::nullopt;
  }
  OutrankParts(evidence.whole(), verdict);
  JudgeProgram(plan.program, evidence.transfers_follow_clock(), verdict);
  JoinLaunchRows(verdict);
  if (!plan.is_part) verdict.RequireSomethingCompared();
  return {Verdict(std::move(verdict)), std::move(record)};
}

}  // namespace clgate
