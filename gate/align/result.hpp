#pragma once

#include "gate/model/plan.hpp"
#include "gate/recording/replays.hpp"

namespace clgate {

// What the user allows the floats of a use's launches, or 0 for the default.
double ToleranceOf(const UseRecord& use, const Policy& policy);

// How the new program's result compares with the base's.
struct ResultComparison {
  LaunchFinding finding = {};  // for total/result. Its reason says how the result was compared.
  uint64_t bytes = 0;          // that the base hands to the host
  bool is_host_fault = false;  // the sides first part at a command, whatever the kernels do

  // By use of the base: whether its output may reach the host, and whether all of that has been
  // compared as data and matches.
  std::vector<bool> reaches_host = {}, is_confirmed = {};
  // The same: whether a download that it leads to was not compared as data, or only loosely.
  std::vector<bool> rests_on_launches = {};
  bool is_within_launch_tolerance = false;  // and not only within that of a whole program
};

// What two recordings do not tell by themselves.
struct Circumstances {
  StartReplays start_replays;  // as the new side would run
  bool run_alike = true;       // so the same commands with the same code cannot differ on one side
  std::function<bool()> runs_for_fixed_time = {};  // of the base, which it may run to find out
};

// All that the base hands to the host is matched, accepted, or named as not compared.
ResultComparison CompareResults(const Recording& base, const Recording& next, const Policy& policy,
                                const Circumstances& circumstances);

}  // namespace clgate
