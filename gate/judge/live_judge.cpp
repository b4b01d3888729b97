#include "gate/judge/live_judge.hpp"

#include <fmt/core.h>

#include "gate/judge/case_judge.hpp"
#include "gate/judge/program_rules.hpp"
#include "io/error.hpp"

namespace clgate {

Judgement JudgeLive(const GatePlan& plan, RoundSource& source) {
  Findings verdict = plan.heading;
  const CaseRules rules(verdict, /*demands_base=*/true);
  std::map<const Pairing*, CaseJudge> judges;
  for (const Pairing& pairing : plan.cases)
    judges.try_emplace(&pairing, pairing, rules, plan.tests);
  RoundRecord record;
  const auto receive = [&](const Pairing& pairing, const CaseRound& round) {
    judges.at(&pairing).Add(round);
    record.throttled_turns += round.throttled_turns;
  };
  try {
    for (;; ++record.rounds) {
      std::vector<const Pairing*> open, failing;
      for (const auto& [pairing, judge] : judges) {
        if (judge.is_open()) open.push_back(pairing);
        if (plan.fails_fast && judge.is_failing()) failing.push_back(pairing);
        record.has_stopped_at_failure |= plan.fails_fast && judge.has_failed();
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
  JudgeProgram(plan.program, verdict);
  if (!plan.is_part) verdict.RequireSomethingCompared();
  return {Verdict(std::move(verdict)), std::move(record)};
}

}  // namespace clgate
