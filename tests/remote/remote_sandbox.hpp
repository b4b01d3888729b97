#pragma once

#include "io/arguments.hpp"
#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {

// `--on ./far` reaches a shell of this machine with other folders, no variable of the test's, and
// scripted times. That needs no server. `far.env` holds further lines for it.
class RemoteSandbox : public PipelineSandbox {
 protected:
  static constexpr const char* kTwice =
      "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }\n";
  static std::string Slow() {
    return kTwice +
           std::string("// SLOW\n#pragma OPENCL FP_CONTRACT OFF\nconstant int unused = 1;\n");
  }

  RemoteSandbox() {
    Write("far.env", "");
    // All tests share one copy of clgate's programs there.
    const std::string builds = TEST_FOLDER "/agent-builds";
    Shell(R"(mkdir -p .far/tmp .far/cache/clgate/agent )" + ShellLine({builds}) + "; ln -s " +
          ShellLine({builds}) + R"( .far/cache/clgate/agent/builds
cat > far <<END
#!/bin/sh
cd "$PWD/.far"
exec env -i PATH=/usr/bin:/bin HOME="$PWD/.far" TMPDIR="$PWD/.far/tmp" XDG_CACHE_HOME="$PWD/.far/cache" \
  CLGATE_LOCK_DIR="$CLGATE_LOCK_DIR" POCL_CACHE_DIR="$POCL_CACHE_DIR" TIMER_SLOW_IF=SLOW \
  OPENCL_LAYERS="$DOUBLES/libtimer-layer.so" sh -c '. ../far.env; exec "\$@"' sh "\$@"
END
chmod +x far)");
  }

  void WriteSide(const std::string& folder, const std::string& source = kTwice,
                 const std::string& sizes = "[64]") const {
    Write(folder + "/k.cl", source);
    Write(folder + "/w.json", R"({"sources": "k.cl", "axes": {"n": )" + sizes + R"(},
        "buffers": {"x": {"type": "float", "count": "n", "fill": "random"}},
        "steps": [{"kernel": "twice", "args": ["x"], "global": "n"}]})");
  }

  bool HasLeftNothing() const { return Shell("ls -A .far/tmp").output.empty(); }
};

}  // namespace clgate::test
