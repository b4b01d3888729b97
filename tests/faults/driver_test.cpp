#include "tests/faults/fault_sandbox.hpp"

namespace clgate::test {
namespace {

using BadDriver = FaultSandbox;

TEST_F(BadDriver, AFailedAllocationSkipsTheCaseWithItsSize) {
  WriteWorkload(
      R"({"axes": {"n": [64, "17Mi"]}, "buffers": {"in": {"fill": 1}}, "check": {"expect": {"out": 2}}})");
  for (const std::string fault : {"no-memory", "no-memory-later"}) {
    EXPECT_THAT(WithFault(fault, kRun), AllOf(Exits(0, "out of memory, with 69.1 MiB asked of"),
                                              Says("CL_MEM_OBJECT_ALLOCATION_FAILURE")));
    EXPECT_THAT(Outcomes(), ElementsAre("measured", "skipped"));
    EXPECT_THAT(WithFault(fault, kRun + "--axis n=17Mi"), Exits(3, "nothing was measured"));
  }
}

TEST_F(BadDriver, ACaseThatTheBaselineRanMayNotBeSkipped) {
  WriteWorkload(
      R"({"axes": {"n": [64, "17Mi"]}, "buffers": {"in": {"fill": 1}}, "check": {"expect": {"out": 2}}})");
  ASSERT_THAT(Shell("clgate baseline save w.json --processes 1 -- --benchmark_dry_run"), Exits(0));
  EXPECT_THAT(
      WithFault("no-memory",
                "clgate baseline check w.json --processes 1 --threshold 9000% --json v.json"),
      Exits(3, "it ran in the base, and is skipped now"));
  EXPECT_EQ(Judged("w/n:17825792")["status"], "missing");
}

TEST_F(BadDriver, ASizeBeyondHostMemoryIsSkippedBeforeItIsAllocated) {
  WriteWorkload(
      R"({"axes": {"n": [64, "1024Gi"]}, "steps": [{"kernel": "twice", "args": ["in", "out", {"int": 64}], "global": 64}]})");
  EXPECT_THAT(Shell(kBench), Exits(0, "it needs at least 12.0 TiB of host memory, and"));
  EXPECT_THAT(Outcomes(), ElementsAre("measured", "skipped"));
}

TEST_F(BadDriver, ABadPlatformLeavesTheGoodOneInUse) {
  WriteWorkload();
  EXPECT_THAT(WithFault("empty-platform", kRun),
              Exits(0, "warning: platform 0 (Bad) has no device"));
  EXPECT_THAT(
      WithFault("failing-platform", kRun),
      Exits(0, "warning: platform 0 is left out: clGetDeviceIDs failed with CL_OUT_OF_RESOURCES"));
}

TEST_F(BadDriver, ACachedBinaryThatItRefusesIsRebuilt) {
  const std::string saxpy =
      "clgate-bench --preset smoke --benchmark_filter=saxpy/variant:naive/size:1/ "
      "--benchmark_out=r.json";
  ASSERT_THAT(Shell(saxpy + "&&" + saxpy), Exits(0));
  EXPECT_EQ(ReadJson("r.json")["benchmarks"][0]["label"], "binary from the cache");
  EXPECT_THAT(WithFault("foreign-binary", saxpy), Exits(0));
  EXPECT_EQ(ReadJson("r.json")["benchmarks"][0]["label"], "binary rebuilt from source");
}

TEST_F(BadDriver, ALinkErrorWithoutALogIsStillClear) {
  EXPECT_THAT(
      WithFault("no-link-log", "clgate-bench --preset smoke --benchmark_filter=seed_search"),
      AllOf(
          Exits(3, "seed_search.cl"),
          Says("clLinkProgram failed with CL_LINK_PROGRAM_FAILURE (-17) The driver gave no log.")));
}

TEST_F(BadDriver, OnAGpuNoTimedLaunchComesRightAfterARestoringCopy) {
  const auto commands = [&](const std::string& environment) {
    EXPECT_THAT(
        WithFault("trace", environment + " altered-bench --preset smoke --benchmark_dry_run "
                                         "--benchmark_filter=saxpy/variant:naive/size:1/"),
        Exits(0));
    return Shell("grep -oP '^clEnqueue\\K.*' fired | xargs").output;
  };
  EXPECT_THAT(commands("ALTER_GPU=1 CLGATE_DEVICE=gpu"),
              AllOf(HasSubstr("CopyBuffer FillBuffer NDRangeKernel"),
                    Not(HasSubstr("CopyBuffer NDRangeKernel"))));
  for (const char* without : {"ALTER_CPU=1", "ALTER_GPU=1 CLGATE_DEVICE=gpu CLGATE_NO_SPACER=1"}) {
    EXPECT_THAT(commands(without), HasSubstr("CopyBuffer NDRangeKernel")) << without;
  }
}

}  // namespace
}  // namespace clgate::test
