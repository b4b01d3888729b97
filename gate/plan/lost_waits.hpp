#pragma once

#include <functional>

#include "gate/align/alignment.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// Compares a recording with the base's.
using ResultAgainstBase = std::function<ResultComparison(const Suite& recorded)>;

// A program that has lost a wait may get its result right by luck. So where the new side waits less
// often than the base, this records it again with late transfers, and fails a result that then
// differs. `programs` are null for a side that cannot be run.
void CheckLostWaits(Alignment& alignment, BothSides<const Suite*> programs,
                    const ResultAgainstBase& compare);

}  // namespace clgate
