#include "gate/verdict/live_judge.hpp"

#include <fmt/core.h>

#include "gate/verdict/case_judge.hpp"

namespace clgate {

RoundRecord JudgeLive(RoundSource& source, const std::vector<Pairing>& pairings, size_t tests,
                      Verdict& verdict) {
  const CaseRules rules(verdict, /*demands_base=*/true);
  std::map<const Pairing*, CaseJudge> judges;
  for (const Pairing& pairing : pairings) judges.try_emplace(&pairing, pairing, rules, tests);
  const auto receive = [&](const Pairing& pairing, const CaseRound& round) {
    judges.at(&pairing).Add(round);
  };
  RoundRecord record;
  try {
    for (;; ++record.rounds) {
      std::vector<const Pairing*> open;
      for (const auto& [pairing, judge] : judges) {
        if (judge.is_open()) open.push_back(pairing);
      }
      if (open.empty() || !source.MeasureRound(std::move(open), receive)) break;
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
  }
  return record;
}

}  // namespace clgate
