#include "gate/live/pinning.hpp"

#include <algorithm>

#include "gate/suites/affinity.hpp"
#include "gate/suites/pocl_threads.hpp"

namespace clgate {

std::vector<size_t> PlanPinning(Sides<Suite>& suites, const Sides<const Setup*>& setups) {
  // With fewer, a case's own threads would miss the CPU that is set aside.
  constexpr size_t kFewestToSpareOne = 4;
  if (std::ranges::all_of(setups, [](const Setup* setup) { return setup->is_gpu(); }) &&
      AllowedCpus().size() >= kFewestToSpareOne) {
    return AllowedCpus();
  }
  if (HasChosenPoclThreads(*setups[0]) || HasChosenPoclThreads(*setups[1])) return {};
  const bool pinned_base = PinPoclThreads(suites[0], *setups[0]);
  const bool pinned_next = PinPoclThreads(suites[1], *setups[1]);
  if (pinned_base && pinned_next) return {0};
  return {};
}

}  // namespace clgate
