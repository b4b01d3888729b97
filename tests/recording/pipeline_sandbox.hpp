#pragma once

#include "tests/support/sandbox.hpp"

namespace clgate::test {

// For tests/programs/pipeline.c.
class PipelineSandbox : public Sandbox {
 protected:
  static constexpr const char* kKernels = R"(
#define I get_global_id(0)
kernel void scale(global const float* a, global float* t) { t[I] = 3 * a[I]; }
kernel void shift(global const float* t, global float* out, int by) { out[I] = t[I] + by; }
)";
  static constexpr const char* kPlan =
      "build; buffer a 1024 index; buffer t 1024 empty; buffer out 1024 empty;"
      "launch scale 1024 64 3 a t; launch shift 1024 64 1 t out 5; download out;";

  // With each of the texts replaced by the one after it.
  static std::string Edited(std::string text, const std::vector<std::string>& edits) {
    for (size_t i = 0; i < edits.size(); i += 2)
      text.replace(text.find(edits[i]), edits[i].size(), edits[i + 1]);
    return text;
  }

  void WriteProgram(const std::string& name, const std::string& plan,
                    const std::string& kernels = kKernels) const {
    Write(name, plan);
    Write(name + ".cl", kernels);
  }

  // Of the programs "old" and "new", with scripted times. The time of a whole run cannot be
  // scripted.
  Finished Gate(const std::string& flags = "", const std::string& settings = "") const {
    return Shell(kScriptedTimes + settings +
                 " clgate gate pipeline pipeline --record --base-env PLAN=old --new-env PLAN=new "
                 "--json v.json --filter=-^total/w " +
                 flags);
  }

  std::string StatusOf(const std::string& name) const { return Judged(name).at("status"); }
};

}  // namespace clgate::test
