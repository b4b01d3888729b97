#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

// The new side's kernel is slower by TIMER_FACTOR.
class OddTimer : public TwoSides {
 protected:
  Finished With(const std::string& settings, const std::string& command) const {
    WriteSide("base");
    WriteSide("new", "{}", Kernel(std::string(kRight) + " /* slow */"));
    return Shell(kScriptedTimes + "TIMER_SLOW_IF=slow " + settings + " sh -c '" + command + "'");
  }

  double Change() const { return ReadJson("v.json")["cases"][0].at("change"); }

  const std::string kGate = "clgate gate base new --json v.json";
  const std::string kStored =
      "for s in base new; do clgate-bench --workload $s --benchmark_min_time=3000x "
      "--benchmark_out=$s.json; done; clgate compare base.json new.json --json v.json";
};

TEST_F(OddTimer, ACoarseOneIsSeenThrough) {
  EXPECT_THAT(With("TIMER_TICK=1000 TIMER_NS=4700 TIMER_FACTOR=1.128", kGate), Exits(1));
  EXPECT_NEAR(Change(), 0.128, 0.03);
  EXPECT_THAT(With("TIMER_TICK=1000 TIMER_NS=5470 TIMER_FACTOR=1.009", kGate), Exits(0, "1 same"));
  EXPECT_THAT(With("TIMER_TICK=1000 TIMER_NS=5470 TIMER_FACTOR=1.009", kStored), Exits(0));
  EXPECT_NEAR(Change(), 0.009, 0.015);
  EXPECT_EQ(ReadJson("new.json")["benchmarks"][0]["tick_ns"], 1000);
}

TEST_F(OddTimer, ATickOfNoWholeNanosecondsIsKnownFromTheDriversReport) {
  EXPECT_THAT(With("TIMER_TICK=83.333 TIMER_REPORTS=83 TIMER_NS=390 TIMER_FACTOR=1.13", kStored),
              Exits(1));
  EXPECT_NEAR(Change(), 0.13, 0.02);
}

TEST_F(OddTimer, AKernelShorterThanATickIsMeasured) {
  With("TIMER_TICK=1000 TIMER_NS=300", kStored);
  EXPECT_NEAR(ReadJson("base.json")["benchmarks"][0]["median_ns"], 300, 50);
}

TEST_F(OddTimer, OneThatHidesTheChangeLeavesItUndecided) {
  const std::string stuck = "TIMER_TICK=1000 TIMER_IN_STEP=1 TIMER_NS=5100 ";
  EXPECT_THAT(With(stuck + "TIMER_FACTOR=1.15", kGate), Exits(4, "timer is too coarse"));
  EXPECT_THAT(With(stuck + "TIMER_FACTOR=1.15", kStored), Exits(4, "timer is too coarse"));
  EXPECT_THAT(With(stuck + "TIMER_FACTOR=2", kGate), Exits(1));
}

TEST_F(OddTimer, AnEventFarLongerThanItsHostTimeIsRunAgain) {
  With("TIMER_LEAP=1",
       "clgate-bench --workload base --benchmark_min_time=40x --benchmark_out=r.json");
  EXPECT_NEAR(ReadJson("r.json")["benchmarks"][0]["p90_ns"], 100'000, 1);
  EXPECT_THAT(With("TIMER_NS=6e10", "clgate-bench --workload base"),
              Exits(3, "lasting longer than the host waits"));
}

// A slice holds one launch of this length, so the usual turns would see eight samples or so.
TEST_F(OddTimer, ATailIsJudgedOnEnoughSamples) {
  EXPECT_THAT(With("TIMER_NS=300000 TIMER_FACTOR=3 TIMER_TAIL=0.2", kGate + " --metric p90_ns"),
              Exits(1));
  EXPECT_NEAR(Change(), 2, 0.01);
}

}  // namespace
}  // namespace clgate::test
