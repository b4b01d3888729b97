#include "gate/live/pinning.hpp"

#include <algorithm>

#include "gate/suites/affinity.hpp"

namespace clgate {
namespace {

bool HasChosenThreads(const Side& side) {
  return std::ranges::any_of(
      kPoclThreadSettings, [&](const char* name) { return side.setup.environment.contains(name); });
}

// Returns whether it pinned both sides.
bool PinPoclThreads(BothSides<Side>& sides) {
  if (std::ranges::any_of(sides, HasChosenThreads) || !MayUseEveryCpu()) return false;
  size_t pinned = 0;
  for (Side& side : sides) {
    if (!side.setup.is_pocl()) continue;
    side.suite.environment["POCL_AFFINITY"] = "1";
    ++pinned;
  }
  return pinned == sides.size();
}

}  // namespace

std::vector<size_t> PlanPinning(BothSides<Side>& sides) {
  // With fewer, a case's own threads would miss the CPU that is set aside.
  constexpr size_t kFewestToSpareOne = 4;
  if (std::ranges::all_of(sides, [](const Side& side) { return side.setup.is_gpu(); }) &&
      AllowedCpus().size() >= kFewestToSpareOne) {
    return AllowedCpus();
  }
  if (PinPoclThreads(sides)) return {0};
  return {};
}

}  // namespace clgate
