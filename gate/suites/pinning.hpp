#pragma once

#include <span>

#include "gate/model/plan.hpp"
#include "gate/suites/affinity.hpp"
#include "gate/suites/worker.hpp"

namespace clgate {

// Sets POCL_AFFINITY=1, which makes PoCL's times much steadier. It sets nothing, and returns false,
// where the user has chosen PoCL's threads for one of the suites, or where PoCL could not pin.
bool PinPoclThreads(std::span<Suite* const> suites);

// Does that for the sides that run on PoCL. The plan has all the CPUs for a GPU and where it has
// pinned PoCL, or else none.
PinPlan PlanPinning(BothSides<Side>& sides);

}  // namespace clgate
