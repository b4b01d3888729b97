#pragma once

#include "tests/workload_files/workload_sandbox.hpp"

namespace clgate::test {

// Gates the folder new/ against base/. Each holds one workload, with random inputs and a check
// against the base. Times are scripted.
class TwoSides : public WorkloadSandbox {
 protected:
  static constexpr const char* kRight = "if (i < n) out[i] = 2 * in[i];";

  void WriteSide(const std::string& side, const std::string& patch = "{}",
                 const std::string& source = kTwice) const {
    WriteWorkload(R"({"buffers": {"in": {"fill": "random"}},
                      "check": {"expect": null, "against": "base", "buffers": "out"}})",
                  source);
    nlohmann::json file = ReadJson("w.json");
    file.merge_patch(nlohmann::json::parse(patch));
    Write(side + "/w.json", file.dump());
    Write(side + "/k.cl", source);
  }

  Finished Gate(const std::string& words = "base new") const {
    return Shell(kScriptedTimes + "clgate gate --json v.json " + words);
  }

  Finished GateChange(const std::string& patch, const std::string& source = kTwice) const {
    if (!Exists("base")) WriteSide("base");
    WriteSide("new", patch, source);
    return Gate();
  }

  // Gates again with the entry that the last verdict has suggested for its worst case.
  Finished GateAccepted() const {
    const std::string advice = ReadJson("v.json")["cases"][0].at("accept");
    Write("clgate.json", R"({"accept": [)" + advice.substr(4, advice.rfind('}') - 3) + "]}");
    Finished finished = Gate();
    Shell("rm clgate.json");
    return finished;
  }
};

}  // namespace clgate::test
