#pragma once

#include <filesystem>

#include "gate/suites/suite.hpp"

namespace clgate {

// Runs the program to its end, with the recorder writing into `folder`. Throws when it fails, hangs
// or starts a process that the recorder cannot follow. Returns its last output, for messages.
std::string RunWithRecorder(Suite program, const std::filesystem::path& folder);

}  // namespace clgate
