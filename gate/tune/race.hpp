#pragma once

#include "gate/measure/suite_rounds.hpp"
#include "gate/model/policy.hpp"
#include "gate/tune/tuning.hpp"

namespace clgate {

struct RaceOptions : LiveOptions {
  double threshold = kDefaultThreshold;  // none that is this much slower is named
  Filter filter = {};
  std::vector<std::string> axes = {};  // as --axis takes them
};

// Races the configurations of each of the suite's sizes. Throws a UsageError if no size has two.
Tuning Race(Suite suite, const RaceOptions& options);

}  // namespace clgate
