#include "gate/suites/scheduling.hpp"

#include <sched.h>

#include "gate/suites/descendants.hpp"

namespace clgate {

BatchScheduling::BatchScheduling(std::span<const pid_t> processes)
    : processes_(processes.begin(), processes.end()) {
  Replace(SCHED_OTHER, SCHED_BATCH);
}

// Also for the threads that were started since, which have inherited the policy.
BatchScheduling::~BatchScheduling() { Replace(SCHED_BATCH, SCHED_OTHER); }

// A failure costs only precision.
void BatchScheduling::Replace(int policy, int replacement) const {
  const sched_param no_priority{};
  for (const pid_t process : processes_) {
    for (const pid_t thread : ThreadsOf(process)) {
      if (sched_getscheduler(thread) == policy)
        sched_setscheduler(thread, replacement, &no_priority);
    }
  }
}

}  // namespace clgate
