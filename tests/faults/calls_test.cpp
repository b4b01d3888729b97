// Each OpenCL function that clgate-bench links fails once.

#include <algorithm>

#include "io/text.hpp"
#include "tests/faults/fault_sandbox.hpp"

namespace clgate::test {
namespace {

class FailingCalls : public FaultSandbox {
 protected:
  // For each function, a short run that calls it.
  std::map<std::string, std::string> Callers() const {
    WriteWorkload(
        R"({"buffers": {"in": {"type": null, "count": null, "image": [10, 10], "format": ["RGBA", "FLOAT"]}},
        "steps": [{"kernel": "k", "args": ["in", {"sampler": {}}, "out"], "global": [10, 10]}]})",
        "kernel void k(read_only image2d_t in, sampler_t s, global float* out) {\n"
        "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "  out[at.x + 10 * at.y] = 2 * read_imagef(in, s, at).x; }");
    std::map<std::string, std::string> callers;
    for (const char* words :
         {"clgate-bench --benchmark_filter=saxpy/variant:naive/size:1/ --axis batch=5000",
          "clgate-bench --benchmark_filter=slices/variant:tuned",
          "clgate-bench --benchmark_filter=_stream/variant:tuned/size:1001",
          "clgate-bench --workload w.json",
          "clgate-bench --benchmark_filter=seed_search/variant:naive",
          "library-suite --benchmark_filter=own",
          "ALTER_FROM='a[i]' ALTER_TO=undeclared altered-bench --benchmark_filter=^multiply/"}) {
      const std::string line = std::string("rm -rf binaries r.json; ") + words +
                               " --preset smoke --benchmark_dry_run --benchmark_out=r.json";
      WithFault("trace", line);
      const std::string calls = Read("fired");
      for (const std::string_view name : Split(Trim(calls), '\n')) callers.emplace(name, line);
    }
    return callers;
  }

  std::vector<std::string> LinkedFunctions() const {
    const std::string symbols =
        Shell("nm -Du \"$(command -v clgate-bench)\" | grep -oP ' \\Kcl[A-Z]\\w+'").output;
    const std::vector<std::string_view> names = Split(Trim(symbols), '\n');
    return {names.begin(), names.end()};
  }
};

TEST_F(FailingCalls, AreNamedWithTheirError) {
  const std::map<std::string, std::string> callers = Callers();
  const std::vector<std::string> functions = LinkedFunctions();
  ASSERT_GT(functions.size(), 40);
  for (const std::string& function : functions) {
    // The bindings link some of these that they never call, as for sub-devices.
    const bool counts_references =
        function.starts_with("clRetain") || function.starts_with("clRelease");
    if (counts_references && !callers.contains(function)) continue;
    // Only the replay of a recorded program's commands calls this, and no workload does.
    if (function == "clEnqueueFillImage") continue;
    ASSERT_TRUE(callers.contains(function)) << "no run calls " << function;
    const Finished run = WithFault(function, callers.at(function));
    EXPECT_THAT(run, AllOf(Exits(3, "CL_OUT_OF_HOST_MEMORY"),
                           Says(function.starts_with("clRetain") ? "Retain" : function)))
        << function;
    // Contexts and queues outlast every case.
    if (Exists("r.json") && !function.starts_with("clRelease")) {
      EXPECT_EQ(Outcomes().front(), "failed") << function;
    }
  }
}

// The first calls come before any case, so these are a measurement's last ones.
TEST_F(FailingCalls, LeaveTheirCaseNoTime) {
  WriteWorkload();
  const std::string line = kBench + "--clock events";
  WithFault("trace", line);
  const std::string trace = Read("fired");
  for (const std::string function :
       {"clSetKernelArg", "clEnqueueNDRangeKernel", "clFinish", "clGetEventInfo",
        "clGetEventProfilingInfo", "clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clCreateBuffer",
        "clReleaseEvent", "clReleaseMemObject"}) {
    const auto calls = std::ranges::count(Split(trace, '\n'), function);
    EXPECT_THAT(WithFault(function + ":" + std::to_string(calls), line), Exits(3, function));
    EXPECT_THAT(Outcomes(), ElementsAre("failed")) << function;
  }
}

TEST_F(FailingCalls, BreakARunAndAGateEvenWhileCleaningUp) {
  const std::string one_case =
      " -- --preset smoke --benchmark_filter=^multiply/variant:naive/size:1/";
  EXPECT_THAT(WithFault("clReleaseKernel", "clgate gate clgate-bench clgate-bench" + one_case),
              Exits(3, "clReleaseKernel failed with CL_OUT_OF_HOST_MEMORY"));
  EXPECT_THAT(WithFault("clReleaseKernel", "clgate run clgate-bench --out r.json" + one_case),
              Exits(3, "clReleaseKernel failed with CL_OUT_OF_HOST_MEMORY"));
}

}  // namespace
}  // namespace clgate::test
