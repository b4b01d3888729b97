#include "gate/suites/scheduling.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <future>

namespace clgate {
namespace {

TEST(BatchScheduling, LastsAsLongAsItLivesAndSparesAPolicyOfAThreadsOwn) {
  if (sched_getscheduler(0) != SCHED_OTHER) GTEST_SKIP() << "the tests have a policy of their own";
  std::promise<pid_t> started;
  std::promise<void> may_end;
  const auto idle = std::async(std::launch::async, [&] {
    const sched_param no_priority{};
    sched_setscheduler(0, SCHED_IDLE, &no_priority);
    started.set_value(gettid());
    may_end.get_future().wait();
  });
  const pid_t idle_thread = started.get_future().get();
  std::promise<void> has_ended;
  std::future<int> policy_of_younger;
  {
    const BatchScheduling batch(std::vector{getpid()});
    EXPECT_EQ(sched_getscheduler(0), SCHED_BATCH);
    EXPECT_EQ(sched_getscheduler(idle_thread), SCHED_IDLE);
    policy_of_younger = std::async(std::launch::async, [&] {
      has_ended.get_future().wait();
      return sched_getscheduler(0);
    });
  }
  has_ended.set_value();
  EXPECT_EQ(policy_of_younger.get(), SCHED_OTHER);
  EXPECT_EQ(sched_getscheduler(0), SCHED_OTHER);
  EXPECT_EQ(sched_getscheduler(idle_thread), SCHED_IDLE);
  may_end.set_value();
}

}  // namespace
}  // namespace clgate
