#pragma once

#include <filesystem>
#include <optional>

#include "gate/live/live_gate.hpp"

namespace clgate {

struct CheckOptions {
  GateOptions gate;
  std::optional<int> processes;
  bool stored_only = false;
};

// Gates live against the kept builds where there are any. The stored figures judge whatever those
// cannot: everything when there are none, or when the driver has changed, which slows both alike.
Verdict CheckBaseline(const Suite& suite, const std::filesystem::path& baseline,
                      const Policy& policy, const CheckOptions& options);

}  // namespace clgate
