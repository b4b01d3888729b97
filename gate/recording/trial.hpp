#pragma once

#include "gate/recording/recording.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// Replays every sample once, in the environment of `program`. That names and types its arguments,
// times it, finds the strictest check that it passes, and otherwise notes why it cannot serve.
void TryReplays(Recording& recording, const Suite& program);

}  // namespace clgate
