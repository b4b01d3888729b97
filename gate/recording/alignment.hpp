#pragma once

#include <map>
#include <string>

#include "gate/recording/recording.hpp"
#include "gate/verdict/policy.hpp"

namespace clgate {

// What two recordings show of a case, before any round.
struct Finding {
  std::string reason;
  Status status = Status::kSkipped;  // the case can do no better
};

// Two recordings, rewritten so that cases of one name do the same work, and the new side's are held
// to the base's outputs.
struct Alignment {
  Recording base, next;
  std::map<std::string, Finding> findings = {};
};

Alignment Align(const Recording& base, const Recording& next, const Policy& policy);

}  // namespace clgate
