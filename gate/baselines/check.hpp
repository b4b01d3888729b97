#pragma once

#include <filesystem>
#include <optional>

#include "gate/baselines/recovery.hpp"
#include "gate/live/live_gate.hpp"

namespace clgate {

struct CheckOptions {
  GateOptions gate;
  std::optional<int> processes;
  bool stored_only = false;
  BaseBuild base_build;
};

// Gates live against the baseline's code, which is kept or comes from git. The stored figures judge
// what that cannot: everything when it is not to be had, or when something has changed that both
// sides load.
Verdict CheckBaseline(const Suite& suite, const std::filesystem::path& baseline,
                      const Policy& policy, const CheckOptions& options);

}  // namespace clgate
