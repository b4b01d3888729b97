#include "gate/suites/pinning.hpp"

#include <unistd.h>

#include <algorithm>

namespace clgate {

bool PinPoclThreads(std::span<Suite* const> suites) {
  // With POCL_AFFINITY, PoCL pins thread i to CPU i, and aborts if it cannot.
  if (std::ssize(AllowedCpus()) != sysconf(_SC_NPROCESSORS_CONF)) return false;
  for (const char* name :
       {"POCL_AFFINITY", "POCL_DEVICES", "POCL_CPU_MAX_CU_COUNT", "POCL_CPU_MIN_CU_COUNT",
        "POCL_MAX_COMPUTE_UNITS", "POCL_MAX_PTHREAD_COUNT", "POCL_PTHREAD_MIN_THREADS"}) {
    if (std::ranges::any_of(suites,
                            [&](const Suite* suite) { return !suite->Variable(name).empty(); }))
      return false;
  }
  for (Suite* suite : suites) suite->environment["POCL_AFFINITY"] = "1";
  return true;
}

PinPlan PlanPinning(BothSides<Side>& sides) {
  // With fewer CPUs, a case's own threads would miss the one that is set aside.
  constexpr size_t kFewestToSpareOne = 4;
  if (sides[0].setup.is_gpu() && sides[1].setup.is_gpu() &&
      AllowedCpus().size() >= kFewestToSpareOne)
    return {AllowedCpus()};
  std::vector<Suite*> on_pocl;
  for (Side& side : sides) {
    if (side.setup.is_pocl()) on_pocl.push_back(&side.suite);
  }
  if (PinPoclThreads(on_pocl) && on_pocl.size() == sides.size())
    return {AllowedCpus(), /*reserves_first_cpu=*/false};
  return {};
}

}  // namespace clgate
