#pragma once

#include "gate/judge/why.hpp"
#include "gate/suites/worker.hpp"

namespace clgate {

// Prepares a case once more in a process of its own, and adds what that shows of its code. The
// sources, logs and binaries go into `folder`.
void Inspect(Side side, const std::string& run_name, const std::filesystem::path& folder,
             SideEvidence& evidence);

}  // namespace clgate
