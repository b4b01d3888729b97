#pragma once

#include <vector>

#include "gate/model/plan.hpp"
#include "gate/results/results.hpp"

namespace clgate {

// The result of a paired case, or null for a side that lacks the case.
const CaseResult* ResultOf(const std::optional<ListedCase>& listed, const Results& results);

// The cases that the filter admits, and that the new side has or was asked for. They are paired by
// name, then as the config says, and then by their work, where the results tell it and leave no
// doubt.
std::vector<Pairing> PairCases(const Results& base, const Results& next, const Policy& policy);

// How many tests could raise a false alarm: at least 1.
size_t CountTests(const std::vector<Pairing>& pairings, const Policy& policy);

}  // namespace clgate
