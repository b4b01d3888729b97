#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "gate/history/date.hpp"
#include "gate/model/policy.hpp"
#include "gate/results/results.hpp"

namespace clgate {

// Where, when and on what a run was made.
struct RunFacts {
  std::string machine;
  Date date = {};
  Date order = {};              // the commit's time, or else the measurement's
  bool follows_commit = false;  // its place is its commit's, and not its date's
  uint64_t ancestors = 0;       // of the commit, for commits of one second
  std::string commit = {};
  std::string subject = {};  // of the commit
  bool is_dirty = false;
  std::string device = {};
  std::string driver = {};  // with its settings
  std::string driver_hash = {};

  // The commit, or the date where there is none.
  std::string Label() const;
  // A history's runs are in this order.
  std::tuple<Date, uint64_t, Date> Place() const {
    return follows_commit ? std::tuple{order, ancestors, date}
                          : std::tuple{date, uint64_t{0}, order};
  }
};

// One case in one run.
struct Reading {
  std::string name;
  std::optional<double> value = {};  // none for a case that failed or was skipped
  double low = 0, high = 0;          // of the processes or repetitions; 0 for a lone figure
  std::string unit = "ns";
  bool higher_is_better = false;
  std::string work = {};  // a hash of what was measured, and how
  std::string timed_by = {};
  std::optional<bool> has_transfers = {};  // to or from the host, in an iteration
  double bytes = 0, items = 0, flops = 0;  // of one iteration
  std::string failure = {};
  std::vector<KernelFacts> kernels = {};
};

struct HistoryRun : RunFacts {
  std::vector<Policy::Rename> renames = {};
  std::vector<Reading> readings = {};
  std::string id = {};  // a hash of the measurement, whatever commit and date it is filed under

  // Takes the commit and date from the results' context, where it has them.
  static HistoryRun Of(const Results& results, const std::optional<std::string>& machine);
};

// The machine of results that name neither a device nor a CPU.
inline constexpr const char* kUnnamedMachine = "unnamed";

// Ends the name of a machine whose figures are from the host's clock.
inline constexpr const char* kHostClockSuffix = " (host clock)";

// An unknown driver differs from none.
bool DriversDiffer(const RunFacts& before, const RunFacts& after);

}  // namespace clgate
