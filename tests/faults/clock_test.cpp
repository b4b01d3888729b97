#include "tests/faults/fault_sandbox.hpp"

namespace clgate::test {
namespace {

using BadClock = FaultSandbox;

TEST_F(BadClock, GivesWayToTheHostsAndSaysSo) {
  WriteWorkload();
  for (const auto& [fault, reason] : {std::pair{"short", "for an upload that took the host"},
                                      {"constant", "do not grow with the work"},
                                      {"short-kernels", "for a kernel that took the host"},
                                      {"constant-kernels", "do not grow with the work"},
                                      {"reversed", "end before they start"},
                                      {"batched", "several launches one time"},
                                      {"no-profiling", "CL_INVALID_QUEUE_PROPERTIES"}}) {
    EXPECT_THAT(WithFault(fault, kBench),
                AllOf(Exits(0, "warning: the host's clock"), Says(reason)));
    const nlohmann::json results = ReadJson("r.json");
    EXPECT_EQ(results["context"]["clock"], "host");
    const nlohmann::json& row = results["benchmarks"].at(0);
    EXPECT_EQ(row["timed_by"], "host");
    EXPECT_EQ(row.at("median_ns"), row.at("wall_ns"));
    EXPECT_FALSE(row.contains("kernel_ns"));
  }
}

TEST_F(BadClock, LeavesAWorkloadNoEventTimeOfItsOwn) {
  EXPECT_THAT(
      WithFault("constant",
                "clgate-bench --preset smoke --benchmark_filter=slices --benchmark_out=r.json"),
      Exits(0));
  const nlohmann::json row = ReadJson("r.json")["benchmarks"].at(0);
  EXPECT_FALSE(row.contains("fill_ns"));
  EXPECT_TRUE(row.contains("device0_bytes_per_second"));
}

TEST_F(BadClock, IsComparedOnlyWithItself) {
  WriteWorkload();
  EXPECT_THAT(WithFault("short", kGate), Exits(0, "The host's clock stands in for the driver's"));
  WithFault("short", kRun);
  EXPECT_THAT(Shell("mv r.json host.json;" + kRun + "&& clgate compare host.json r.json"),
              Exits(3, "the clock was host and is now events"));
  EXPECT_THAT(Shell("clgate history add r.json host.json --machine m; clgate history steps"),
              AllOf(Says("m: 1 run"), Says("m (host clock): 1 run")));
}

TEST_F(BadClock, ARareReversalCostsOnlyItsIteration) {
  WriteWorkload();
  EXPECT_THAT(WithFault("glitch", kBench + "--benchmark_min_time=40x"), Exits(0));
  const nlohmann::json results = ReadJson("r.json");
  EXPECT_EQ(results["context"]["clock"], "events");
  EXPECT_EQ(results["benchmarks"][0]["iterations"], 40);
  EXPECT_GT(results["benchmarks"][0]["min_ns"], 0);
}

TEST_F(BadClock, CanBeChosen) {
  WriteWorkload();
  EXPECT_THAT(WithFault("reversed", kBench + "--clock events"), Exits(3, "try --clock host"));
  EXPECT_THAT(Shell(kBench + "--clock host"), AllOf(Exits(0), Not(Says("warning"))));
  EXPECT_EQ(ReadJson("r.json")["context"]["clock"], "host");
}

}  // namespace
}  // namespace clgate::test
