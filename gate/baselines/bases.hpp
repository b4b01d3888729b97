#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/baselines/kept_suite.hpp"
#include "gate/baselines/recovery.hpp"

namespace clgate {

// The code behind some of a baseline's cases, ready to run.
struct Base {
  Suite suite;
  std::set<std::string> cases;  // the first also serves those that no other names
  std::string origin;           // the Id

  // It has one of these.
  std::optional<KeptBuild> kept = {};
  std::optional<RecoveredCode> recovered = {};
};

// The kept builds of a baseline, and from git those that are not kept, oldest first. Throws
// NotRecovered when neither has one of them.
std::vector<Base> FindBases(const std::filesystem::path& baseline,
                            const std::vector<Origin>& origins, const Suite& current,
                            const BaseBuild& build);

// Keeps those that came from git, for the next check. `loaded` has an entry for each.
void KeepRecovered(const std::vector<Base>& bases, const std::vector<LoadedFiles>& loaded,
                   const std::filesystem::path& baseline);

}  // namespace clgate
