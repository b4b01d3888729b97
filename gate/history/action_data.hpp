#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/history/run.hpp"

namespace clgate {

struct ImportedRuns {
  std::vector<HistoryRun> runs;
  std::set<std::string> warnings;  // each names a benchmark
};

// The runs in a data.js of github-action-benchmark: of one suite, or of all. That file names no
// machine, so each suite stands for one. Throws a UsageError that names the file and the place.
ImportedRuns ReadActionData(const std::filesystem::path& file, const std::string& only_suite,
                            const std::optional<std::string>& machine);

}  // namespace clgate
