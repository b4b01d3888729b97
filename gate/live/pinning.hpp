#pragma once

#include "gate/live/suite_rounds.hpp"

namespace clgate {

// Adds POCL_AFFINITY=1 for each side that runs on PoCL, which makes its times much steadier. It
// does nothing where the user has set that variable for either side, or where PoCL could not pin.
//
// Returns the CPUs for CpuPins: all of them for a GPU, the first where it pinned PoCL, or else
// none.
std::vector<size_t> PlanPinning(BothSides<Side>& sides);

}  // namespace clgate
