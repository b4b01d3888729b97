#include "gate/timing/time_causes.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "gate/timing/fixed_time.hpp"

namespace clgate {

namespace {

using ::testing::ElementsAre;

// Plays a program on one thread, with a device whose queues run in order. Times are in us.
class ScriptedRun {
 public:
  void Compute(double us) { now_ += 1000 * us; }

  void Call(const std::string& name, Role role, int line, double us) {
    timeline_.names.push_back(name);
    timeline_.sites.push_back({"app.c:" + std::to_string(line), "main", line});
    const size_t place = timeline_.names.size() - 1;
    timeline_.calls.push_back(
        {role, role == Role::kWait, place, place, 0, 0, now_, now_ + 1000 * us, now_ + 1000 * us});
    Compute(us);
  }

  void Enqueue(const std::string& name, Role role, int line, double us, size_t queue = 0) {
    Call(name, role, line, 1);
    Activity& command = timeline_.commands.emplace_back(timeline_.calls.back());
    command.lane = queue;
    command.amount = 1;
    command.start_ns = std::max(now_, free_.at(queue));
    command.end_ns = free_.at(queue) = command.start_ns + 1000 * us;
  }

  void Finish(int line) {
    Call("clFinish", Role::kWait, line, std::max(std::ranges::max(free_) - now_, 0.0) / 1000 + 5);
  }

  Breakdown Parts() {
    std::ranges::sort(timeline_.commands, {}, &Activity::start_ns);
    timeline_.end_ns = now_;
    return BreakDown(timeline_);
  }

  double now_ns() const { return now_; }

 private:
  Timeline timeline_;
  double now_ = 0;
  std::array<double, 2> free_ = {};
};

struct Frames {
  double start_us = 100, host_us = 0, kernel_us = 50, upload_us = 50;
  bool finishes = false, copies = false, allocates = false;
  size_t upload_queue = 1;
  int shift = 0;  // of all its lines

  Breakdown Run() const {
    ScriptedRun run;
    run.Compute(start_us);
    for (int frame = 0; frame < 100; ++frame) {
      if (allocates) run.Call("clCreateBuffer", Role::kAllocation, 10 + shift, 1);
      run.Enqueue("clEnqueueWriteBuffer", Role::kTransfer, 20 + shift,
                  upload_us + (allocates ? 60 : 0), upload_queue);
      run.Enqueue("stir", Role::kLaunch, 30 + shift, kernel_us);
      if (finishes) run.Finish(31 + shift);
      if (copies) run.Enqueue("clEnqueueCopyBuffer", Role::kCopy, 40 + shift, 30);
      run.Finish(50 + shift);
      run.Compute(host_us);
    }
    return run.Parts();
  }
};

std::vector<std::string> Why(Frames edited, bool whole_run = false) {
  edited.shift = 3;
  std::vector<std::string> texts;
  for (const Cause& cause : WhyProgramIsSlower(Frames().Run(), edited.Run(), whole_run))
    texts.push_back(cause.text);
  texts.resize(std::min<size_t>(texts.size(), 2));
  return texts;
}

TEST(TypicalParts, KeepTheNoiseOfOneRunFromBeingTheCause) {
  const auto run = [](double host_ns, double calls_ns) {
    Breakdown parts{.amount = 1};
    parts[Part::kHost] = host_ns;
    parts[Part::kCalls] = calls_ns;
    return parts;
  };
  Breakdown base = run(1000, 10), next = run(1020, 60);
  EXPECT_EQ(WhyProgramIsSlower(base, next, false).at(0).kind, Cause::Kind::kCalls);
  base.TakeTypicalParts({base, run(1001, 62), run(1000, 65)});
  next.TakeTypicalParts({next, run(1021, 66), run(1020, 61)});
  EXPECT_EQ(WhyProgramIsSlower(base, next, false).at(0).kind, Cause::Kind::kHost);
}

TEST(TimeCauses, NameThePartThatGrewAndItsLine) {
  EXPECT_THAT(Why({.finishes = true}),
              ElementsAre("the device is idle for 495 us more, between commands",
                          "app.c:34 calls clFinish 100 times, and did not"));
  EXPECT_THAT(
      Why({.host_us = 2000}),
      ElementsAre(
          "the device is idle for 198 ms more, while the host computes",
          "198 ms of that lies between clFinish at app.c:53 and clEnqueueWriteBuffer at app.c:23"));
  EXPECT_THAT(Why({.copies = true}),
              ElementsAre("copies and fills on the device take 3.00 ms more",
                          "app.c:43 calls clEnqueueCopyBuffer 100 times, and did not"));
  EXPECT_THAT(
      Why({.upload_us = 200}),
      ElementsAre(
          "transfers take 15.0 ms more",
          "app.c:23 calls clEnqueueWriteBuffer 100 times, for 200 us each in place of 50.0 us"));
  EXPECT_THAT(
      Why({.kernel_us = 80}),
      ElementsAre("kernels run for 3.00 ms more",
                  "app.c:33 launches stir 100 times, for 80.0 us each in place of 50.0 us"));
}

TEST(TimeCauses, PutAChangeOfCallsBeforeTheTimeThatItCosts) {
  EXPECT_THAT(Why({.allocates = true}),
              ElementsAre("app.c:13 calls clCreateBuffer 100 times, and did not",
                          "transfers take 6.00 ms more"));
  EXPECT_THAT(Why({.upload_queue = 0}),
              ElementsAre("its commands go through 1 queue, and went through 2",
                          "commands overlap for 4.90 ms less"));
}

TEST(TimeCauses, PutAChangeOfCallsBeforeKernelsThatItHasSlowed) {
  EXPECT_THAT(Why({.kernel_us = 120, .upload_queue = 0}),
              ElementsAre("its commands go through 1 queue, and went through 2",
                          "kernels run for 7.00 ms more"));
  EXPECT_THAT(Why({.kernel_us = 120, .finishes = true}),
              ElementsAre("app.c:34 calls clFinish 100 times, and did not",
                          "kernels run for 7.00 ms more"));
}

TEST(CallSite, NamesTheLineThatCallsIntoTheWrappers) {
  EXPECT_EQ(SiteOf({{"app", "cl::CommandQueue::finish", "/src/CL/opencl.hpp", "9000"},
                    {"app", "Queue::Finish", "/src/opencl.hpp", "20"},
                    {"app", "Kernel::Run", "/src/opencl.hpp", "80"},
                    {"app", "Step", "/src/solver.cpp", "41"},
                    {"app", "main", "/src/main.cpp", "7"}})
                .text,
            "opencl.hpp:20 (from solver.cpp:41)");
}

TEST(TimeCauses, BlameTheHostsNewWorkAndNotTheWaitBesideIt) {
  EXPECT_THAT(Why({.host_us = 100, .finishes = true}).at(0),
              ::testing::HasSubstr("while the host computes"));
}

TEST(TimeCauses, BlameCommandsThatCostMoreToEnqueueThanToRun) {
  ScriptedRun base, next;
  for (ScriptedRun* run : {&base, &next}) run->Enqueue("stir", Role::kLaunch, 1, 0);
  for (int copy = 0; copy < 100; ++copy) next.Enqueue("clEnqueueCopyBuffer", Role::kCopy, 2, 0.1);
  EXPECT_EQ(WhyProgramIsSlower(base.Parts(), next.Parts(), false).at(0).kind, Cause::Kind::kCopies);
}

TEST(TimeCauses, BlameTheStartOnlyForTheWholeRun) {
  EXPECT_THAT(Why({.start_us = 9100}, /*whole_run=*/true),
              ElementsAre("the program takes 9.00 ms more before its first command"));
  EXPECT_THAT(Why({.start_us = 9100}), ElementsAre(::testing::HasSubstr("do not show")));
}

TEST(TimeCauses, ThePartsOfAnyRunAddUpToItsTime) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    ScriptedRun run;
    for (int step = 0; step < 40; ++step) {
      const auto role = static_cast<Role>(random() % 7);
      const auto us = static_cast<double>(random() % 100);
      if (random() % 2 == 0) run.Compute(us);
      if (IsCommand(role)) {
        run.Enqueue("command", role, step, us, random() % 2);
      } else {
        run.Call("call", role, step, us);
      }
    }
    run.Finish(0);
    EXPECT_NEAR(run.Parts().total_ns(), run.now_ns(), 1) << trial;
  }
}

TEST(FixedTime, TheLeastAmountTellsTheWorkIfAnotherAgrees) {
  const ClockedAmounts all("111");
  EXPECT_NEAR(CompareWork({4000, 8000, 1000}, {2000, 4000, 3000}, all).value, std::log(0.5), 1e-3);
  EXPECT_GT(CompareWork({4000, 8000, 1000}, {4000, 2000, 1000}, all).error, 0.5);
  EXPECT_GT(CompareWork({4000, 64, 1000}, {2000, 64, 3000}, ClockedAmounts("101")).error, 0.5);
  EXPECT_EQ(CompareWork({4000, 8000, 1000}, {2000, 4000, 500}, {}).value, 0);
}

}  // namespace

}  // namespace clgate
