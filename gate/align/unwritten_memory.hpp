#pragma once

#include "gate/align/compared_runs.hpp"
#include "gate/align/result_matcher.hpp"

namespace clgate {

// Both are empty where the result does not depend on such memory.
struct UnwrittenMemory {
  std::optional<Mismatch> mismatch = {};  // with other bytes there
  std::string doubt = {};                 // why no replay can tell
};

// The recorder zeroes new memory, which could stand in for a clearing that the new side lacks. So
// where that takes unwritten memory anew, its commands are replayed with other bytes there.
// `matched` are the base's downloads that have matched within the `tolerance`.
UnwrittenMemory CheckUnwrittenMemory(const ComparedRuns& runs, ResultMatcher& matcher,
                                     const Downloads& matched, double tolerance);

}  // namespace clgate
