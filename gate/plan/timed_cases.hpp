#pragma once

#include "gate/model/plan.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// The cases that whole runs of a recorded program measure. It gives none for two folders.
// `suites` are the sides as they were recorded. Where the two programs are `proven_same`, the cases
// are identical. Where they cannot be run side by side, their findings say why.
std::vector<Pairing> PairTimedCases(const BothSides<Suite>& suites, const Policy& policy,
                                    bool proven_same);

}  // namespace clgate
