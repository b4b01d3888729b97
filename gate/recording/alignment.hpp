#pragma once

#include <map>
#include <memory>
#include <string>

#include "gate/recording/result.hpp"
#include "gate/suites/suite.hpp"
#include "gate/verdict/policy.hpp"
#include "io/file.hpp"

namespace clgate {

// What two recordings show of a case, before any round.
struct Finding {
  std::string reason;
  Status status = Status::kSkipped;  // the case can do no better
  bool is_identical = false;         // on both sides, so it needs no check
};

// Two recordings, rewritten so that cases of one name do the same work, and the new side's are held
// to the base's outputs.
struct Alignment {
  Recording base, next;
  std::map<std::string, Finding> findings = {};
  Result result = Result::kUnknown;
  std::shared_ptr<const TemporaryFolder> new_data = {};
};

// It may replay launches, as `next_suite` would. Where the two sides `run_alike`, the same launch
// of the same code cannot be wrong on one alone.
Alignment Align(const Recording& base, const Recording& next, const Policy& policy,
                const Suite& next_suite, bool run_alike);

}  // namespace clgate
