#include "gate/live/pinning.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

namespace clgate {
namespace {

// PoCL pins thread i to CPU i, and aborts if it cannot.
bool MayUseEveryCpu() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return false;
  for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); ++cpu) {
    if (!CPU_ISSET(cpu, &allowed)) return false;
  }
  return true;
}

bool HasChosenThreads(const Setup* setup) {
  return std::ranges::any_of(setup->environment, [](const auto& setting) {
    const std::string& name = setting.first;
    return name == "POCL_AFFINITY" || name == "POCL_DEVICES" ||
           (name.starts_with("POCL_") && (name.ends_with("_COUNT") || name.ends_with("_THREADS")));
  });
}

}  // namespace

bool PinPoclThreads(Sides<Suite>& suites, const Sides<const Setup*>& setups) {
  if (std::ranges::any_of(setups, HasChosenThreads) || !MayUseEveryCpu()) return false;
  size_t pinned = 0;
  for (size_t side = 0; side < suites.size(); ++side) {
    if (setups.at(side)->platform == "Portable Computing Language") {
      suites.at(side).environment["POCL_AFFINITY"] = "1";
      ++pinned;
    }
  }
  return pinned == suites.size();
}

}  // namespace clgate
