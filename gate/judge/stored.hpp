#pragma once

#include "gate/model/policy.hpp"
#include "gate/model/verdict.hpp"
#include "gate/results/results.hpp"

namespace clgate {

struct StoredOptions {
  bool allow_other_device = false;
  bool demands_base = false;  // an output that needs a base must have the base's hash
  std::vector<std::string> unmatched_families = {};  // of those that the user has named
  size_t parts = 1;  // of one verdict, which share the chance of a false alarm
};

// Judges results that were measured apart. Throws UsageError for another device, unless allowed.
Verdict CompareStored(const Results& base, const Results& next, const Policy& policy,
                      const StoredOptions& options = {});

}  // namespace clgate
