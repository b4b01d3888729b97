#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/history/run.hpp"

// A history is a folder with one file to a run. No file is ever changed, and its name follows from
// its content, so writers need no lock and git never finds a conflict.
namespace clgate {

// Throws a UsageError that names the file.
HistoryRun ReadRun(const std::filesystem::path& file);

// None for a folder that is empty or absent.
std::vector<std::filesystem::path> RunFilesIn(const std::filesystem::path& history);

// The name that the first release gave this machine, if the history has runs under that and no
// other model has gone on with them.
std::optional<std::string> FormerMachineIn(const std::filesystem::path& history,
                                           const Setup& setup);

class RunStore {
 public:
  explicit RunStore(std::filesystem::path history);

  // Under any commit and date.
  bool HoldsMeasurement(const HistoryRun& run) const { return ids_.contains(run.id); }

  // Returns the new file, or nothing when the run is there under the same commit and date.
  std::optional<std::filesystem::path> Add(const HistoryRun& run);

 private:
  std::filesystem::path history_;
  std::set<std::string> ids_;
  std::set<std::string> filings_;  // the files' names, without their last part
};

}  // namespace clgate
