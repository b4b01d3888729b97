#include "tests/workload_files/workload_sandbox.hpp"

namespace clgate::test {
namespace {

class FileMistakes : public WorkloadSandbox {
 protected:
  void ExpectRefused(const std::map<std::string, std::string>& messages,
                     const std::string& source = kTwice) const {
    for (const auto& [patch, message] : messages) {
      const Finished finished = Run(patch, source);
      EXPECT_THAT(finished, Exits(2, message)) << patch;
      EXPECT_EQ(finished.output, "") << "nothing may be timed";
    }
  }

  static std::string Step(const std::string& keys) {
    return R"({"steps": [{"kernel": "twice", )" + keys + "}]}";
  }
  static std::string Arguments(const std::string& list) {
    return Step(R"("global": 1, "args": [)" + list + "]");
  }
  static std::string In(const std::string& keys) {
    return R"({"buffers": {"in": {)" + keys + "}}}";
  }
};

TEST_F(FileMistakes, InKeysAreNamedWithTheNearestOne) {
  ExpectRefused({
      {R"({"optoins": ""})", "w.json: unknown key 'optoins'; did you mean 'options'?"},
      {Step(R"("gloabl": 1)"), "w.json: steps[0]: unknown key 'gloabl'; did you mean 'global'?"},
      {R"({"steps": [{"repeat": 0, "steps": [{"kernal": "k"}]}]})",
       "steps[0].steps[0]: unknown key 'kernal'"},
      {In(R"("type": "flaot")"), "buffers.in.type: unknown type 'flaot'; did you mean 'float'?"},
      {R"({"sources": ["kk.cl"]})", "sources[0]: there is no file kk.cl"},
      {R"({"schema": 2})", "schema: it is 2, and this clgate reads 1"},
      {R"({"steps": []})", "steps: no kernel is launched"},
      {R"({"requires": "image"})", "requires: 'image' is neither 'images' nor an extension"},
      {R"({"options": "-include a.h"})", "options: a baseline cannot keep what -include reads"},
      {R"({"axes": {"iterations": [1, 2]}})", "rename the axis 'iterations'"},
      {R"({"check": {"against": "base"}})", "check: it needs exactly one of"},
      {R"({"check": {"expect": {"out": null}}})", "check: it names no buffer"},
      {Arguments(R"("in", "in", {"int": 1})"), "check: no timed step takes the buffer 'out'"},
  });
}

TEST_F(FileMistakes, InPartsBytesOffsetsAndLinks) {
  ExpectRefused({
      {Arguments(R"({"buffer": "in", "offset": 400}, "out", {"int": 1})"),
       "past the 400 bytes of 'in'"},
      {Arguments(R"({"buffer": "in", "offset": 128, "size": 273}, "out", {"int": 1})"),
       "past the 400 bytes"},
      {Arguments(R"("in", "out", {"bytes": "0100000"})"), "two hexadecimal digits for each byte"},
      {Arguments(R"("in", "out", {"bytes": "0100"})"), "takes 'int n' here, but got 2 bytes"},
      {Step(R"("global": 1, "offset": [0, 0])"), "offset: it has 2 dimensions, and 'global' has 1"},
      {In(R"("memory": "shared")"), "unknown memory 'shared'"},
      {R"({"sources": {"file": "k.cl", "options": "-DA"}})", "only with 'link'"},
      {R"({"spirv": "k.cl"})", "give 'sources' or 'spirv', and not both"},
      {R"({"buffers": {"i": {"image": [4, 4], "format": ["R", "FLOAT"], "kind": "image3d_t"}}})",
       "an image3d_t takes 3 sizes"},
  });
}

TEST_F(FileMistakes, IncludeAKeyThatIsGivenTwice) {
  WriteWorkload();
  EXPECT_THAT(
      Shell(R"(sed -i 's/"name":/"check": {}, &/' w.json && clgate-bench --workload w.json)"),
      Exits(2, R"(w.json: the key "check" occurs twice)"));
}

TEST_F(FileMistakes, InExpressionsAreNamedInAnyCase) {
  ExpectRefused({
      {In(R"("count": "2 * nn")"), "buffers.in.count: unknown name 'nn'; did you mean 'n'?"},
      {R"({"axes": {"n": [100, 101]}, "buffers": {"in": {"count": "n / 2"}}})",
       "is 50.5, and must be a whole number; use floor, ceil or round_up in the case w/n:101"},
      {R"({"where": "n = 100"})", "where: '=' does not compare"},
      {R"({"bytes": "n *"})", "bytes: cannot read \"n *\""},
      {R"({"bytes": "n / 0"})", "is not a finite number"},
      {R"({"let": {"a": "b", "b": "a"}, "bytes": "a"})", "defined in terms of itself"},
      {In(R"json("count": "count(in)")json"), "buffers.in: its count depends on itself"},
      {In(R"("type": "uchar", "fill": {"each": "3 * i"})"),
       "at i = 99 it is 297, which does not fit the type uchar"},
      {Step(R"("args": ["in", "out", {"int": 1}], "global": "n", "local": 64)"),
       "write \"round_up(n, 64)\""},
  });
}

TEST_F(FileMistakes, InArgumentsAreNamedWithTheKernelsOwn) {
  ExpectRefused({
      {Arguments(R"("in", "out")"),
       "steps[0].args: there are 2 arguments, and kernel 'twice' takes 3: global float* in,"},
      {Arguments(R"("in", "out", "out")"),
       "steps[0].args[2]: kernel 'twice' takes 'int n' here, but got buffer 'out'"},
      {Arguments(R"("in", "out", {"float": 1})"),
       "takes 'int n' here, but got a value of type float"},
      {Arguments(R"({"long": 1}, "out", {"int": 1})"), "takes 'global float* in' here"},
      {Arguments(R"("inn", "out", {"int": 1})"), "unknown buffer 'inn'; did you mean 'in'?"},
      {In(R"("type": "int")"), "but got buffer 'in' of int"},
      {R"({"steps": [{"kernel": "twise", "args": "out", "global": 1}]})",
       "unknown kernel 'twise'; did you mean 'twice'?"},
  });
  ExpectRefused(
      {{Arguments(R"("out", {"int": 1}, {"struct": [{"int": 1}, {"int": 1}, {"int": 1}]})"),
        "takes 'real x' here"},
       {Arguments(R"("out", {"float": 1}, {"struct": [{"int": 1}]})"),
        "but got a struct of 4 bytes"}},
      "typedef float real; typedef struct { int a, b, c; } S;\n"
      "kernel void twice(global real* out, real x, S s) { out[0] = x + s.c; }");
}

TEST_F(FileMistakes, InDataFilesNameTheSizeOrType) {
  const std::string starts = ReadFile(SOURCE_FOLDER "/examples/sparse/starts.npy");
  Write("ints.npy", starts);
  Write("cut.npy", starts.substr(0, 200));
  Write("text.npy", "1, 2, 3");
  Write("odd.bin", "12345");
  ExpectRefused({
      {In(R"("fill": {"each": null, "file": "ints.npy"})"),
       "buffers.in.fill.file: ints.npy: it holds int32, and the type float needs float32"},
      {In(R"("type": "int", "fill": {"each": null, "file": "ints.npy"})"),
       "ints.npy holds 1025 elements of int, and the buffer has 100"},
      {In(R"("type": "int", "fill": {"each": null, "file": "cut.npy"})"),
       "it has 200 bytes, and its header promises 4228"},
      {In(R"("fill": {"each": null, "file": "text.npy"})"), "it is not a NumPy file"},
      {In(R"("fill": {"each": null, "file": "odd.bin"})"),
       "its 5 bytes of data are no whole number of float"},
  });
}

}  // namespace
}  // namespace clgate::test
