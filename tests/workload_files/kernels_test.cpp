#include "tests/workload_files/workload_sandbox.hpp"

namespace clgate::test {
namespace {

using FileKernels = WorkloadSandbox;

TEST_F(FileKernels, SweepWordsAndNumbersUnderACondition) {
  WriteWorkload(
      R"({"axes": {"n": [8, "1Ki"], "f": [-0.5], "t": ["float", "double"]}, "where": "t == 'float' || n < 1Ki"})");
  EXPECT_EQ(Shell("clgate-bench --workload w.json --benchmark_list_tests").output,
            "w/f:-0.5/n:8/t:float/manual_time\nw/f:-0.5/n:8/t:double/manual_time\n"
            "w/f:-0.5/n:1024/t:float/manual_time\n");
  EXPECT_EQ(
      Shell("clgate-bench --workload w.json --benchmark_list_tests --axis f=0.25 --axis n=2Ki")
          .output,
      "w/f:0.25/n:2048/t:float/manual_time\n");
}

TEST_F(FileKernels, FindHeadersAsACompilerWould) {
  Write("my inc/a.h",
        "\xEF\xBB\xBF#pragma once\r\n#include \"sub/b.h\" // why\r\nfloat f(float x) { return "
        "\\\r\n TWO * x; }\r\n");
  Write("my inc/sub/b.h", "#ifndef B\n#define B\n#include \"../a.h\"\n#include <c.h>\n#endif");
  Write("flagged/c.h", "#define TWO (ONE + 1)\n");
  Write("host.cpp", "auto text = R\"(\n#include \"a.h\"\n)\";\n");
  EXPECT_THAT(
      Run(R"json({"include": ["my inc"], "options": "-I flagged -DONE={n / 100}",
                      "sources": [{"file": "host.cpp", "between": ["R\"(", ")\""]}, "k.cl"]})json",
          "#include \"a.h\"\n/*\n#include \"k.cl\"\n*/\n#if 0\n#include \"absent.h\"\n#endif\n"
          "kernel void twice(global float* in, global float* out, int n) {\n"
          "  int i = get_global_id(0); if (i < n) out[i] = f(in[i]); }"),
      PassesChecked());
}

TEST_F(FileKernels, NameTheFileAndLineOfABuildError) {
  Write("a.h", "\n\n\n\n");
  EXPECT_THAT(Run("{}", "#if 0\n#include \"a.h\"\n#endif\n#include \"a.h\"\nnonsense;"),
              Exits(3, "k.cl:5:"));
  EXPECT_THAT(Run("{}", "#include \"absent.h\""),
              Exits(3, "no file is found for: include \"absent.h\""));
  EXPECT_THAT(Run("{}", "#include <absent.h>"),
              Exits(3, "no file is found for: include <absent.h>"));
}

TEST_F(FileKernels, TakeVectorsStructsTypedefsAndThreeDimensions) {
  EXPECT_THAT(
      Run(R"({"buffers": {"in": null, "out": {"type": "ulong3", "count": 24}},
      "steps": [{"kernel": "k", "global": [2, 3, 4], "local": [2, 1, 2], "args": ["out", null, {"local": 16},
        {"struct": [{"char": -1}, {"float3": [1, 2, 3]}, {"struct": [{"short": 4}, {"long": 5}]}, {"uchar": 6}]},
        {"ulong": 18446744073709551615}]}],
      "check": {"expect": {"out": {"each": "lane == 0 ? i : lane == 1 ? 17 : 255"}}}})",
          "typedef ulong mask;\n"
          "typedef struct { char a; float3 b; struct { short c; long d; } e; uchar f; } S;\n"
          "kernel void k(global ulong3* out, global int* none, local int* room, S s, mask m) {\n"
          "  size_t i = get_global_id(0) + 2 * get_global_id(1) + 6 * get_global_id(2);\n"
          "  out[i] = (ulong3)(i, s.a + s.b.z + s.e.c + s.e.d + s.f, none ? 0 : m & 255); }"),
      PassesChecked());
}

TEST_F(FileKernels, UpdateInPlaceFromTheSameStartEveryIteration) {
  EXPECT_THAT(Run(R"json({"axes": {"passes": [0, 3]}, "let": {"step": "2^p"},
      "buffers": {"in": null, "out": null, "b0": {"type": "int", "count": "n", "fill": {"each": "i"}},
                  "b1": {"type": "int", "count": "n", "fill": 0}, "calls": {"type": "int", "count": 1, "fill": 5}},
      "steps": [{"repeat": "passes", "as": "p", "steps": [
                  {"kernel": "k", "args": ["b{p % 2}", "b{1 - p % 2}", "calls", {"int": "step"}], "global": "n"}]},
                {"kernel": "k", "args": ["b{passes % 2}", "b0", "calls", {"int": 1}], "global": "n"}],
      "check": {"expect": {"out": null, "b0": {"each": "i + 2^passes"}, "calls": "5 + n * (passes + 1)"}}})json",
                  "kernel void k(global int* from, global int* to, global int* calls, int step) {\n"
                  "  to[get_global_id(0)] = from[get_global_id(0)] + step; atomic_inc(calls); }"),
              AllOf(PassesChecked(), Says("2 measured")));
}

TEST_F(FileKernels, ReadImagesThroughASampler) {
  EXPECT_THAT(
      Run(R"({"buffers": {"in": {"type": null, "count": null, "image": [4, 5, 5], "format": ["RGBA", "FLOAT"]}},
      "steps": [{"kernel": "k", "args": ["in", {"sampler": {"addressing": "CLAMP"}}, "out"], "global": [4, 5, 5]}]})",
          "kernel void k(read_only image3d_t in, sampler_t s, global float* out) {\n"
          "  int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);\n"
          "  out[at.x + 4 * at.y + 20 * at.z] = 2 * read_imagef(in, s, at).y; }"),
      PassesChecked());
}

TEST_F(FileKernels, RunFromABinaryBuiltElsewhere) {
  ASSERT_THAT(Shell("clgate-bench --preset smoke --benchmark_filter=saxpy/variant:naive/size:1/ && "
                    "LC_ALL=C sed -z 1d binaries/*.bin > saxpy.bin"),
              Exits(0));
  EXPECT_THAT(Run(R"({"sources": null, "binary": "saxpy.bin", "buffers": {"out": {"fill": 0}},
      "steps": [{"kernel": "naive", "args": [{"float": 2}, "in", "out", {"ulong": "n"}], "global": "n"}]})"),
              PassesChecked());
}

// SplitMix64 from Mix(Mix(Mix(seed)) ^ Hash(name)). Stored fingerprints depend on these values.
TEST_F(FileKernels, GetTheSameRandomValuesOnEveryMachine) {
  EXPECT_THAT(Run(R"({"buffers": {"in": {"fill": "random"}}})"), Exits(3, "out[0] is 1.6135321,"));
  EXPECT_THAT(
      Run(R"({"axes": {"n": 1000}, "buffers": {"in": {"type": "int", "fill": {"each": null, "random": [-1, 1]}},
      "out": {"type": "int", "count": 5, "fill": 0}}, "steps": [{"kernel": "k", "args": ["in", "out"], "global": "n"}],
      "check": {"expect": {"out": {"each": "i > 0 && i < 4"}}}})",
          "kernel void k(global int* in, global int* seen) { seen[in[get_global_id(0)] + 2] = 1; "
          "}"),
      PassesChecked());
}

TEST_F(FileKernels, AreSkippedWhereTheDeviceCannotRunThem) {
  EXPECT_THAT(Run(R"({"requires": ["cl_made_up"]})"), Exits(3, "skipped: "));
  EXPECT_THAT(
      Run(R"({"axes": {"m": [1, 1e14]}, "buffers": {"room": {"type": "int", "count": "m"}}})"),
      Exits(0, "1 measured, 1 skipped"));
  EXPECT_THAT(Run(R"({"steps": [{"kernel": "k", "args": ["out", {"local": "1Gi"}], "global": 1}]})",
                  "kernel void k(global float* out, local float* room) { out[0] = room[0]; }"),
              Says("bytes of local memory"));
}

TEST_F(FileKernels, AreRankedWithinEachSize) {
  EXPECT_THAT(
      Run(R"json({"time": "host", "axes": {"n": [64, 128], "wg": [16, 32]}, "buffers": {"room": {"type": "int", "count": "wg"}},
      "steps": [{"kernel": "twice", "args": ["in", "out", {"int": "n"}], "global": "n", "local": "wg"}]})json"),
      AllOf(Says("noise may have swayed: w/n:64: wg:"), Says("% w/n:128: wg:")));
  EXPECT_EQ(ReadJson("r.out")["benchmarks"][0]["timed_by"], "host");
}

}  // namespace
}  // namespace clgate::test
