#pragma once

#include "tests/support/sandbox.hpp"

namespace clgate::test {

// Starts with w.json and k.cl, a sound workload that each test alters.
class WorkloadSandbox : public Sandbox {
 protected:
  static constexpr const char* kTwice =
      "kernel void twice(global const float* in, global float* out, int n) {\n"
      "  int i = get_global_id(0); if (i < n) out[i] = 2 * in[i]; }\n";

  static std::string Kernel(const std::string& body, const std::string& name = "twice",
                            const std::string& type = "float") {
    return "kernel void " + name + "(global " + type + "* in, global " + type +
           "* out, int n) { int i = get_global_id(0); " + body + " }\n";
  }

  // `patch` is a JSON merge patch: null removes a key.
  void WriteWorkload(const std::string& patch = "{}", const std::string& source = kTwice) const {
    auto file = nlohmann::json::parse(R"json({
      "name": "w", "sources": ["k.cl"], "axes": {"n": [100]},
      "buffers": {"in": {"type": "float", "count": "n", "fill": {"each": "i + 1"}},
                  "out": {"type": "float", "count": "n"}},
      "steps": [{"kernel": "twice", "args": ["in", "out", {"int": "n"}], "global": "round_up(n, 64)", "local": 64}],
      "check": {"expect": {"out": {"each": "2 * (i + 1)"}}}})json");
    file.merge_patch(nlohmann::json::parse(patch));
    Write("w.json", file.dump(1));
    Write("k.cl", source);
  }

  Finished Run(const std::string& patch = "{}", const std::string& source = kTwice) const {
    WriteWorkload(patch, source);
    return Shell("clgate-bench --workload w.json --benchmark_min_time=3x --benchmark_out=r.out");
  }

  static ::testing::Matcher<const Finished&> PassesChecked() {
    return AllOf(Exits(0, "0 skipped, 0 failed"), Not(Says("unchecked")));
  }
};

}  // namespace clgate::test
