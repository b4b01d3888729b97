#pragma once

#include <map>
#include <string>
#include <vector>

#include "gate/verdict/round_source.hpp"

namespace clgate {

struct RoundRecord {
  size_t rounds = 0;                                     // that ended within the budget
  std::map<std::string, std::vector<double>> slowdowns;  // by case, of each of its rounds
};

// Asks `source` for rounds until every case is decided or the budget ends, and adds the cases to
// `verdict`. `tests` counts the cases and metrics of the whole suite, of which these may be a part.
RoundRecord JudgeLive(RoundSource& source, const std::vector<Pairing>& pairings, size_t tests,
                      Verdict& verdict);

}  // namespace clgate
