#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gate/history/run.hpp"

namespace clgate {

struct Point {
  size_t run = 0;  // among its machine's
  double value = 0, low = 0, high = 0;
  uint64_t work = 0;  // 0 where it is not known
  bool has_failed = false;
  uint32_t kernels = 0;  // among its series'
};

// One case on one machine.
struct Series {
  std::vector<Point> points;  // oldest first
  Reading latest;             // of the newest result that was given, or else of the newest run
  size_t latest_run = 0;
  std::vector<std::vector<KernelFacts>> kernels = {};  // they seldom change, so points share them
  std::vector<std::string> former_names = {};
};

struct MachineRun : RunFacts {
  bool is_given = false;  // as a result file, beside the history
};

struct Machine {
  std::string name;
  std::vector<MachineRun> runs = {};  // oldest first
  std::vector<Series> series = {};
};

// Reads the stored runs, if `folder` is not empty, and adds those `given`. `renames` count beside
// the ones that the runs record.
std::vector<Machine> LoadHistory(const std::filesystem::path& folder,
                                 const std::vector<HistoryRun>& given,
                                 const std::vector<Policy::Rename>& renames);

}  // namespace clgate
