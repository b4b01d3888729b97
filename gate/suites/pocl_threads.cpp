#include "gate/suites/pocl_threads.hpp"

#include <unistd.h>

#include <algorithm>

#include "gate/suites/affinity.hpp"

namespace clgate {

bool HasChosenPoclThreads(const Setup& setup) {
  return std::ranges::any_of(setup.environment, [](const auto& setting) {
    const std::string& name = setting.first;
    return name == kPoclAffinity || name == "POCL_DEVICES" ||
           (name.starts_with("POCL_") && (name.ends_with("_COUNT") || name.ends_with("_THREADS")));
  });
}

bool PinPoclThreads(Suite& suite, const Setup& setup) {
  if (setup.platform != "Portable Computing Language" || HasChosenPoclThreads(setup)) return false;
  // PoCL pins thread i to CPU i, and aborts if it cannot.
  if (std::ssize(AllowedCpus()) != sysconf(_SC_NPROCESSORS_CONF)) return false;
  suite.environment[kPoclAffinity] = "1";
  return true;
}

}  // namespace clgate
