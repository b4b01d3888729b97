#pragma once

#include "gate/results/results.hpp"
#include "gate/verdict/policy.hpp"
#include "gate/verdict/verdict.hpp"

namespace clgate {

struct StoredOptions {
  bool allow_other_device = false;
  bool demands_base = false;  // an output that needs a base must have the base's hash
};

// Judges results that were measured apart. Throws UsageError for another device, unless allowed.
Verdict CompareStored(const Results& base, const Results& next, const Policy& policy,
                      StoredOptions options = {});

}  // namespace clgate
