#pragma once

#include "gate/results/results.hpp"
#include "gate/verdict/policy.hpp"
#include "gate/verdict/verdict.hpp"

namespace clgate {

// Judges results that were measured apart. Throws UsageError for another device, unless allowed.
Verdict CompareStored(const Results& base, const Results& next, const Policy& policy,
                      bool allow_other_device);

}  // namespace clgate
