#include "gate/suites/scheduling.hpp"

#include <sched.h>

#include "gate/suites/descendants.hpp"

namespace clgate {
namespace {

// A failure costs only precision.
void SetPolicy(pid_t thread, int policy) {
  const sched_param no_priority{};
  sched_setscheduler(thread, policy, &no_priority);
}

}  // namespace

BatchScheduling::BatchScheduling(std::span<const pid_t> processes) {
  for (const pid_t process : processes) {
    for (const pid_t thread : ThreadsOf(process)) {
      if (sched_getscheduler(thread) == SCHED_OTHER) threads_.push_back(thread);
    }
  }
  for (const pid_t thread : threads_) SetPolicy(thread, SCHED_BATCH);
}

BatchScheduling::~BatchScheduling() {
  for (const pid_t thread : threads_) SetPolicy(thread, SCHED_OTHER);
}

}  // namespace clgate
