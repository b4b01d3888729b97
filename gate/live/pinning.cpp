#include "gate/live/pinning.hpp"

#include <unistd.h>

#include <algorithm>

#include "gate/suites/affinity.hpp"

namespace clgate {
namespace {

// PoCL pins thread i to CPU i, and aborts if it cannot.
bool MayUseEveryCpu() { return std::ssize(AllowedCpus()) == sysconf(_SC_NPROCESSORS_CONF); }

bool HasChosenThreads(const Setup* setup) {
  return std::ranges::any_of(setup->environment, [](const auto& setting) {
    const std::string& name = setting.first;
    return name == "POCL_AFFINITY" || name == "POCL_DEVICES" ||
           (name.starts_with("POCL_") && (name.ends_with("_COUNT") || name.ends_with("_THREADS")));
  });
}

// Returns whether it pinned both sides.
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

}  // namespace

std::vector<size_t> PlanPinning(Sides<Suite>& suites, const Sides<const Setup*>& setups) {
  // With fewer, a case's own threads would miss the CPU that is set aside.
  constexpr size_t kFewestToSpareOne = 4;
  if (std::ranges::all_of(setups, [](const Setup* setup) { return setup->is_gpu(); }) &&
      AllowedCpus().size() >= kFewestToSpareOne) {
    return AllowedCpus();
  }
  if (PinPoclThreads(suites, setups)) return {0};
  return {};
}

}  // namespace clgate
