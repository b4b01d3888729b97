#pragma once

#include "gate/align/result.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// A program that has lost a wait may get its result right by luck. So where the new side waits less
// often than the base, this runs it again with late transfers, and amends a `result` that does not
// hold then. `programs` are null for a side that cannot be run.
void CheckLostWaits(const Recording& base, const Recording& next, BothSides<const Suite*> programs,
                    const Policy& policy, const Circumstances& circumstances,
                    ResultComparison& result);

}  // namespace clgate
