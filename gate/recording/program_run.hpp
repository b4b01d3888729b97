#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "gate/suites/suite.hpp"
#include "recorder/ledger.hpp"

namespace clgate {

struct ProgramRun {
  std::chrono::steady_clock::time_point start, end;
  PrivateText last_output;               // for messages
  std::vector<PrivateText> output = {};  // the standard one, and the errors
};

// Runs the command that prepares the program, and then the program until the last of its processes
// has ended, with the recorder writing into `folder`. Throws when either fails or hangs, and in a
// recorded run when the program starts a process that the recorder cannot follow.
// With a `pause`, the program is stopped for that long, as by Ctrl-Z, whenever it has run as long.
ProgramRun RunWithRecorder(Suite program, const std::filesystem::path& folder,
                           recorder::Mode mode = recorder::Mode::kRecorded,
                           std::optional<Seconds> pause = {});

}  // namespace clgate
