#pragma once

#include <filesystem>

#include "gate/suites/suite.hpp"

namespace clgate {

// Runs the program until the last of its processes has ended, with the recorder writing into
// `folder`. Throws when it fails, hangs or starts a process that the recorder cannot follow.
// Returns its last output, for messages.
PrivateText RunWithRecorder(Suite program, const std::filesystem::path& folder);

}  // namespace clgate
