#pragma once

#include <map>
#include <string>
#include <vector>

#include "gate/judge/why.hpp"
#include "gate/model/plan.hpp"
#include "gate/model/round_source.hpp"

namespace clgate {

struct RoundRecord {
  size_t rounds = 0;                                     // that ended within the budget
  std::map<std::string, std::vector<double>> slowdowns;  // by case, of each of its rounds
  std::map<std::string, CaseEvidence> evidence;          // by case
  ThrottledTurns throttled_turns;
  size_t cases_by_cpu_time = 0;
  bool has_stopped_at_failure = false;
  // For the cases that are left open. Nothing where no number is likely to do.
  std::optional<size_t> rounds_still_needed = 0;
};

struct Judgement {
  Verdict verdict;
  RoundRecord record = {};
};

// Asks `source` for rounds until every case of the plan is decided or the budget ends.
Judgement JudgeLive(const GatePlan& plan, RoundSource& source);

}  // namespace clgate
