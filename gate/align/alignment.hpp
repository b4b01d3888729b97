#pragma once

#include <map>
#include <memory>
#include <string>

#include "gate/align/result.hpp"
#include "gate/model/plan.hpp"
#include "gate/recording/replays.hpp"

namespace clgate {

// Two recordings, rewritten so that cases of one name do the same work, and the new side's are held
// to the base's outputs.
struct Alignment {
  Recording base, next;
  std::map<std::string, LaunchFinding> findings = {};
  ResultComparison result = {};
};

// It may replay launches.
Alignment Align(const Recording& base, const Recording& next, const Policy& policy,
                const Circumstances& circumstances);

}  // namespace clgate
