#pragma once

#include "gate/live/round.hpp"

namespace clgate {

// Pins the threads of each side that runs on PoCL, unless the user has chosen for either side.
//
// Returns the CPUs for CpuPins: all of them for a GPU, the first where it pinned PoCL, or else
// none.
std::vector<size_t> PlanPinning(Sides<Suite>& suites, const Sides<const Setup*>& setups);

}  // namespace clgate
