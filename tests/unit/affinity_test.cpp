#include "gate/suites/affinity.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <future>
#include <thread>

namespace clgate {
namespace {

using ::testing::ElementsAre;

// A thread that sleeps until it is asked which CPUs it may use.
class Sleeper {
 public:
  std::vector<size_t> Cpus() {
    asked_.set_value();
    return answer_.get();
  }

 private:
  std::promise<void> asked_;
  std::future<std::vector<size_t>> answer_ = std::async(std::launch::async, [this] {
    asked_.get_future().wait();
    return AllowedCpus();
  });
};

// A process with two more threads, of which the younger may spin.
class Twin {
 public:
  explicit Twin(bool spins) : id_(fork()) {
    if (id_ == 0) {
      const std::thread older(pause);
      const std::thread younger([spins] {
        if (!spins) pause();
        while (true) std::this_thread::yield();
      });
      pause();
    }
    while (Threads().size() < 3) std::this_thread::yield();
  }
  Twin(const Twin&) = delete;
  Twin& operator=(const Twin&) = delete;
  ~Twin() {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  pid_t id() const { return id_; }

  uint64_t YoungerRunNs() const {
    uint64_t run_ns = 0;
    std::ifstream(Threads().back() / "schedstat") >> run_ns;
    return run_ns;
  }

  bool HoldsYoungerOnlyTo(size_t cpu) const {
    cpu_set_t mask;
    sched_getaffinity(std::stoi(Threads().back().filename()), sizeof(mask), &mask);
    return CPU_COUNT(&mask) == 1 && CPU_ISSET(cpu, &mask);
  }

 private:
  std::vector<std::filesystem::path> Threads() const {
    return {std::filesystem::directory_iterator("/proc/" + std::to_string(id_) + "/task"), {}};
  }

  pid_t id_;
};

class Pins : public ::testing::Test {
 protected:
  void SetUp() override {
    if (all_.size() < 2) GTEST_SKIP() << "pinning needs several CPUs";
  }

  const std::vector<size_t> all_ = AllowedCpus();
  const std::vector<pid_t> this_process_ = {getpid()};
};

TEST_F(Pins, LeaveTheMainThreadAloneOnItsCpuAndThenFreeAll) {
  Sleeper during;
  Sleeper after;
  {
    const CpuPins pins(this_process_, {.cpus = {all_[1], all_[0]}});
    EXPECT_THAT(AllowedCpus(), ElementsAre(all_[1]));
    EXPECT_THAT(during.Cpus(), ElementsAre(all_[0]));
  }
  EXPECT_EQ(AllowedCpus(), all_);
  EXPECT_EQ(after.Cpus(), all_);
}

TEST_F(Pins, WithoutAReservedCpuLeaveOtherThreadsFree) {
  Sleeper other;
  const CpuPins pins(this_process_, {{all_[1], all_[0]}, /*reserves_first_cpu=*/false});
  EXPECT_THAT(AllowedCpus(), ElementsAre(all_[1]));
  EXPECT_EQ(other.Cpus(), all_);
}

TEST_F(Pins, HoldNothingWhenAMainThreadHasAPinOfItsOwn) {
  std::promise<pid_t> started;
  std::promise<void> may_end;
  auto pinned = std::async(std::launch::async, [&] {
    const CpuPins own(std::vector{gettid()}, {.cpus = {all_[1]}});
    started.set_value(gettid());
    may_end.get_future().wait();
    return AllowedCpus();
  });
  const CpuPins pins(std::vector{getpid(), started.get_future().get()}, {.cpus = {all_[0]}});
  may_end.set_value();
  EXPECT_THAT(pinned.get(), ElementsAre(all_[1]));
  EXPECT_EQ(AllowedCpus(), all_);
}

TEST_F(Pins, GiveTheFirstSharedCpuToTheBusiestThread) {
  if (!std::filesystem::exists("/proc/self/schedstat")) GTEST_SKIP() << "no scheduler statistics";
  Sleeper older;
  std::atomic<bool> is_seated = false;
  auto busy = std::async(std::launch::async, [&] {
    while (!is_seated) continue;
    return AllowedCpus();
  });
  Sleeper younger;
  const CpuPins pins(this_process_, {.cpus = {all_[0], all_[1], all_[0]}});
  for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 10;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  pins.PinBusiestThreads();
  is_seated = true;
  EXPECT_THAT(busy.get(), ElementsAre(all_[1]));
  EXPECT_THAT(older.Cpus(), ::testing::Contains(all_[0]));
  EXPECT_THAT(younger.Cpus(), ::testing::Contains(all_[0]));
}

TEST_F(Pins, PinTheSameThreadAlikeInEachProcess) {
  if (!std::filesystem::exists("/proc/self/schedstat")) GTEST_SKIP() << "no scheduler statistics";
  const Twin idle(false);
  const Twin busy(true);
  const CpuPins pins(std::vector{idle.id(), busy.id()}, {.cpus = {all_[0], all_[1], all_[0]}});
  for (const uint64_t start = busy.YoungerRunNs(); busy.YoungerRunNs() < start + 50'000'000;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  pins.PinBusiestThreads();
  EXPECT_TRUE(idle.HoldsYoungerOnlyTo(all_[1]));
  EXPECT_TRUE(busy.HoldsYoungerOnlyTo(all_[1]));
}

}  // namespace
}  // namespace clgate
