#pragma once

#include "gate/recording/recording.hpp"

namespace clgate {

enum class Result { kUnknown, kSame, kOther };

// Whether the new program still downloads what the base ended with. That shows faults of the host
// code, and of launches that were not kept. `next` must find the files of both.
Result CompareResults(const Recording& base, const Recording& next, double tolerance);

}  // namespace clgate
