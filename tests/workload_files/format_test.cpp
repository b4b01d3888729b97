#include <fmt/format.h>

#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

// Its files are written whole, since the order of a struct's members counts.
class FileFormat : public TwoSides {
 protected:
  Finished RunText(const std::string& keys, const std::string& source) const {
    Write("k.cl", source);
    Write("w.json", R"({"sources": "k.cl", )" + keys + "}");
    return Shell("clgate-bench --workload w.json --benchmark_min_time=3x");
  }

  void WriteNumpy(const std::string& name, const std::string& descr, const std::string& shape,
                  const std::string& data, bool is_fortran = false) const {
    const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n",
                                           descr, is_fortran ? "True" : "False", shape);
    Write(name, "\x93NUMPY\x01" + std::string{'\0', static_cast<char>(header.size()), '\0'} +
                    header + data);
  }

  static constexpr const char* kMove = R"(
      typedef struct { char tag; struct { float x; int id[2]; } at; } Item;
      kernel void move(global const Item* in, global Item* out) {
        Item item = in[get_global_id(0)]; item.at.x += STEP; out[get_global_id(0)] = item; })";
  static constexpr const char* kItem = R"({"tag": "char", "at": {"x": "float", "id": "int[2]"}})";
};

TEST_F(FileFormat, StructsAreFilledAndCheckedByTheirMembers) {
  const auto run = [&](const std::string& step, const std::string& type) {
    return RunText(fmt::format(R"("options": "-DSTEP={1}", "buffers": {{
        "in": {{"type": {0}, "count": 400000, "fill": {{"members": {{"tag": 7, "at.x": {{"each": "i"}}}}}}}},
        "out": {{"type": {0}, "count": 400000}}}},
        "steps": {{"kernel": "move", "args": ["in", "out"], "global": 400000}},
        "check": {{"expect": {{"out": {{"members": {{"tag": 7, "at.x": {{"each": "i + 1"}}}}}}}}}})",
                               type, step),
                   kMove);
  };
  EXPECT_THAT(run("1", kItem), PassesChecked());
  EXPECT_THAT(run("2", kItem), Exits(3, "out.at.x[0] is 2, expected 1"));
  EXPECT_THAT(run("1", R"({"tag": "char", "at": {"x": "float"}})"),
              Exits(2, "structs of 8 bytes, which is not its size"));
  EXPECT_THAT(run("1", R"({"tag": "char", "at": {"id": "int[2]", "x": "float"}})"),
              Exits(2, "whose 'at.id' is at byte 4, unlike the kernel's"));
  EXPECT_THAT(run("1", R"({"tag": "char", "at": {"x": "float", "id": "float[2]"}})"),
              Exits(2, "whose 'at.id' is of another type"));
  EXPECT_THAT(run("1", R"({"tag": "char", "at": {"x": "float", "no": "int[2]"}})"),
              Exits(2, "whose 'no' is no member"));
}

TEST_F(FileFormat, AToleranceLeavesTheIntegersOfAStructExact) {
  WriteNumpy("p.npy", "[('y', '<f4'), ('x', '<f4'), ('id', '<i4')]", "(1,)", std::string(12, '\0'));
  const auto run = [&](const std::string& body) {
    return RunText(
        R"("buffers": {"p": {"type": {"x": "float", "y": "float", "id": "int"}, "fill": {"file": "p.npy"}}},
        "steps": {"kernel": "k", "args": "p", "global": 1}, "check": {"expect": {"p": 0}, "tolerance": {"abs": 2}})",
        "typedef struct { float x, y; int id; } P; kernel void k(global P* p) { " + body + " }");
  };
  EXPECT_THAT(run("p->x = 1;"), Exits(2, "'x' would get the values of 'y'"));
  WriteNumpy("p.npy", "[('x', '<f4'), ('y', '<f4'), ('id', '<i4')]", "(1,)", std::string(12, '\0'));
  EXPECT_THAT(run("p->x = 1;"), PassesChecked());
  EXPECT_THAT(run("p->id = 1;"),
              AllOf(Exits(3, "p.id[0] is 1, expected 0"), Not(Says("would pass"))));
}

TEST_F(FileFormat, StructsComeFromNumpyAndAreHeldToTheBase) {
  const std::string item = std::string("\x07pad") + std::string(12, '\0');
  WriteNumpy("p.npy", "[('tag', '|i1'), ('', '|V3'), ('at', [('x', '<f4'), ('id', '<i4', (2,))])]",
             "(2,)", item + item);
  const std::string keys = fmt::format(R"("options": "-DSTEP=1", "buffers": {{
      "in": {{"type": {0}, "fill": {{"file": "p.npy"}}}}, "out": {{"type": {0}, "count": 2}}}},
      "steps": {{"kernel": "move", "args": ["in", "out"], "global": 2}},
      "check": {{"against": "base", "buffers": "out", "order": "any"}})",
                                       kItem);
  EXPECT_THAT(RunText(keys, kMove), Exits(0, "1 measured"));
  EXPECT_THAT(Shell("sed s/STEP=1/STEP=2/ w.json >x.json; clgate gate w.json x.json"),
              Exits(3, "out.at.x[0] is 2, expected 1"));
  WriteNumpy("p.npy", "[('tag', '|i1'), ('x', '<f4'), ('id', '<i4', (2,))]", "(1,)",
             item.substr(3));
  EXPECT_THAT(RunText(keys, kMove), Exits(2, "only with align=True"));
}

TEST_F(FileFormat, AFileIsRawByItsEndingOrBySayingSo) {
  const auto run = [&](const std::string& type, const std::string& fill) {
    return RunText(fmt::format(R"("buffers": {{"a": {{"type": "{}", "fill": {{"file": {}}}}}}},
        "steps": {{"kernel": "k", "args": "a", "global": 1}}, "check_types": false)",
                               type, fill),
                   "kernel void k(global char* a) { a[0] = 1; }");
  };
  const std::string zeros(48, '\0');
  WriteNumpy("c.npy", "'<c8'", "(6,)", zeros);
  WriteNumpy("b.npy", "'|b1'", "(48,)", zeros);
  WriteNumpy("renamed.bin", "'<f4'", "(12,)", zeros);
  Write("t.csv", "1.5,2.5\n");
  Write("a.RAW", zeros);
  Write("lfs.npy", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 1234\n");
  EXPECT_THAT(run("float", R"("t.csv")"), Exits(2, R"(add "format": "raw")"));
  EXPECT_THAT(Shell("clgate gate w.json w.json --markdown v.md; cat v.md").output,
              HasSubstr("t.csv: only .npy"));
  EXPECT_THAT(run("float", R"("renamed.bin")"), Exits(2, "it is a NumPy file"));
  EXPECT_THAT(run("float", R"("lfs.npy")"), Exits(2, "Git LFS pointer"));
  EXPECT_THAT(run("float", R"("a.RAW", "order": "F")"), Exits(2, "only a NumPy file has an order"));
  for (const auto& [type, fill] : {std::pair{"float2", R"("c.npy")"},
                                   {"uchar", R"("b.npy")"},
                                   {"float", R"("a.RAW")"},
                                   {"uchar", R"("t.csv", "format": "raw")"},
                                   {"float", R"("renamed.bin", "format": "npy")"}})
    EXPECT_THAT(run(type, fill), Exits(0, "1 measured")) << fill;
  EXPECT_THAT(run("int", R"("c.npy")"),
              Exits(2, "it holds complex64, and the type int needs int32"));
}

TEST_F(FileFormat, RowsOfThreeInFortransOrderFillVectorsOfThree) {
  WriteNumpy("a.npy", "'|u1'", "(2, 3)", {0, 3, 1, 4, 2, 5}, /*is_fortran=*/true);
  EXPECT_THAT(
      RunText(
          R"("buffers": {"in": {"type": "uchar3", "fill": {"file": "a.npy"}}, "out": {"type": "uchar3", "count": 2}},
      "steps": {"kernel": "k", "args": ["in", "out"], "global": 2}, "check": {"expect": {"out": {"each": "3 * i + lane"}}})",
          "kernel void k(global uchar3* in, global uchar3* out) { out[get_global_id(0)] = "
          "in[get_global_id(0)]; }"),
      PassesChecked());
}

TEST_F(FileFormat, FloatsStandOnlyForATypeThatIsAllFloats) {
  const auto run = [&](const std::string& buffer, const std::string& definition) {
    return RunText(R"("buffers": {"a": {"type": ")" + buffer + R"(", "count": 8, "fill": "random"}},
        "steps": {"kernel": "k", "args": "a", "global": 1})",
                   definition + "\nkernel void k(global T* a) { a[0] = a[1]; }");
  };
  const std::string chosen = "#if 0\ntypedef float T;\n#else\ntypedef int2 T;\n#endif";
  EXPECT_THAT(run("float", "typedef struct { int id; float w; } T;"),
              Exits(2, "that type is a struct"));
  EXPECT_THAT(run("float", "typedef union { int id; float w; } T;"),
              Exits(2, "that type is a struct"));
  EXPECT_THAT(run("float", chosen), Exits(2, "not what that type stands for"));
  EXPECT_THAT(run("int", chosen), Exits(0));
  EXPECT_THAT(run("uint", "typedef struct { int id; float w; } T;"), Exits(0));
  EXPECT_THAT(run("float", "typedef struct { float re, im; } T;"), Exits(0));
}

TEST_F(FileFormat, AWordThatItsAxisLacksIsAMistake) {
  EXPECT_THAT(Run(R"({"axes": {"m": ["fast", "exact"]}, "where": "m != 'fsat'"})"),
              Exits(2, "'fsat' is no value of the axis m, which has fast, exact"));
  WriteWorkload(R"({"axes": {"m": ["fast", "exact"]}, "where": "m != 'fast'"})");
  EXPECT_THAT(Shell("clgate-bench --workload w.json --axis m=other --benchmark_list_tests"),
              Exits(0, "m:other"));
}

TEST_F(FileFormat, NoStepTakesPoisonForAnInput) {
  const auto run = [&](const std::string& first_steps) {
    return RunText(
        R"("buffers": {"taps": {"type": "int", "count": 2}, "out": {"type": "int", "count": 1}}, "steps": [)" +
            first_steps +
            R"({"kernel": "use", "args": ["out", {"int": {"from": "taps", "at": 1}}], "global": 1}])",
        "kernel void use(global int* out, int n) { out[get_global_id(0)] = n; }");
  };
  const std::string write = R"({"kernel": "use", "args": ["taps", {"int": 5}], "global": )";
  EXPECT_THAT(run(""), Exits(2, "the buffer 'taps' has no fill, and no earlier step takes it"));
  EXPECT_THAT(run(write + "1},"), Exits(3, "from the buffer 'taps' that no step has written"));
  EXPECT_THAT(run(write + "2},"), Exits(0));
  EXPECT_THAT(Run(R"({"buffers": {"in": {"fill": null}}})"), Exits(2, "only read the buffer 'in'"));
}

TEST_F(FileFormat, TakesInlineSourceChosenTextFunctionsAndSums) {
  EXPECT_THAT(Run(R"json({"axes": {"fast": [0, 1]}, "let": {"flag": "fast ? '-DF={2}' : ''"},
      "options": "{flag}", "sources": [{"text": ["#ifndef F", "#define F {2}", "#endif"]}, "k.cl"],
      "buffers": {"in": {"fill": {"each": null, "running_sum": {"each": "round(log(exp(i)) * cos(2 * pi))"}}}},
      "check": {"expect": {"out": {"each": "i * (i - 1)"}}}})json",
                  Kernel("float f = F; if (i < n) out[i] = f * in[i];")),
              AllOf(PassesChecked(), Says("2 measured")));
  EXPECT_THAT(Run(R"({"bytes": "n > 1 ? 'a' : 2"})"), Exits(2, "it gives the text 'a'"));
  EXPECT_THAT(Run(R"json({"options": "{n < 0 ? 'a' : (n < 1 ? ':)' : '-DF={n / 50}')}"})json",
                  Kernel("if (i < n) out[i] = F * in[i];")),
              PassesChecked());
  EXPECT_THAT(Run(R"({"options": "{'-DN=' + n}"})"), Exits(2, "can only be chosen"));
  EXPECT_THAT(Run(R"({"let": {"a": "'{a}'"}, "options": "{a}"})"), Exits(2, "in terms of itself"));
}

TEST_F(FileFormat, RepeatsUntilAFlagIsClearAndPassesOnAResult) {
  const auto run = [&](int limit) {
    return RunText(
        fmt::format(R"("buffers": {{"x": {{"type": "int", "count": 2, "fill": 0}},
        "more": {{"type": "int", "count": 1}}, "out": {{"type": "int", "count": 1}}}},
        "steps": [{{"repeat": {}, "until_clear": "more", "steps": {{"kernel": "count", "args": ["x", "more"], "global": 1}}}},
                  {{"kernel": "tell", "args": ["out", {{"int": {{"from": "x", "at": 1}}}}], "global": 1}}],
        "check": {{"expect": {{"out": 5}}}})",
                    limit),
        "kernel void count(global int* x, global int* more) { if (++x[1] < 5) *more = 1; }"
        "kernel void tell(global int* out, int x) { *out = x; }");
  };
  EXPECT_THAT(run(100), PassesChecked());
  EXPECT_THAT(run(5), PassesChecked());
  EXPECT_THAT(run(4), Exits(3, "the flag 'more' is still set"));
}

TEST_F(FileFormat, FindsAHeaderThatAMacroNames) {
  Write("two.h", "#define F 2\n");
  Write("sub/three.h", "#define F 3\n");
  const std::string chosen =
      "#ifdef ODD\n#define H \"sub/three.h\"\n#elif !defined(H)\n#define H "
      "\"two.h\"\n#endif\n#include H\n" +
      Kernel("if (i < n) out[i] = F * in[i];");
  EXPECT_THAT(Run("{}", chosen), PassesChecked());
  EXPECT_THAT(Run(R"({"options": "-DODD"})", chosen), Exits(3, "out[0] is 3"));
  EXPECT_THAT(Run(R"({"options": "-DH=<sub/three.h>"})", chosen), Exits(3, "out[0] is 3"));
  EXPECT_THAT(Run(R"({"options": "-DDIR=sub"})", "#include TEXT(DIR/four.h)\n"),
              Exits(3, "that is sub/four.h"));
  Write("sub/two.h", "#define F 2\n");
  EXPECT_THAT(Run("{}",
                  "#if 1\n#define DIR sub\n#define NAME two\n#else\n#define DIR other\n#define "
                  "NAME three\n#endif\n#include TEXT(DIR/NAME.h)\n" +
                      Kernel("if (i < n) out[i] = F * in[i];")),
              PassesChecked());
}

TEST_F(FileFormat, FollowsARequiredWorkGroup) {
  const std::string source = "__attribute__((reqd_work_group_size(32, 1, 1)))" +
                             Kernel("if (i < n) out[i] = get_local_size(0) / 16 * in[i];");
  const auto step = [](const std::string& sizes) {
    return R"({"axes": {"wg": [32, 64]}, "steps": {"kernel": "twice", "args": ["in", "out", {"int": "n"}], )" +
           sizes + "}}";
  };
  EXPECT_THAT(Run(step(R"("global": 128)"), source), PassesChecked());
  EXPECT_THAT(Run(step(R"("global": 128, "local": "wg")"), source),
              Exits(2, "has reqd_work_group_size(32, 1, 1), and 'local' is 64"));
  EXPECT_THAT(Run(step(R"("global": 100)"), source),
              Exits(2, "does not divide the global size 100"));
}

TEST_F(FileFormat, LeavesUnevenGroupsAndFeaturesToTheDevice) {
  EXPECT_THAT(Run(R"({"options": "-cl-std=CL3.0", "axes": {"wg": [50, 64]},
      "steps": {"kernel": "twice", "args": ["in", "out", {"int": "n"}], "global": "n", "local": "wg"}})"),
              Exits(0, "0 failed"));
  EXPECT_THAT(Run(R"({"requires": "__opencl_c_int64"})"), PassesChecked());
  EXPECT_THAT(Run(R"({"requires": "__opencl_c_teleport"})"), Says("lacks __opencl_c_teleport"));
}

TEST_F(FileFormat, ATypeMayBeCalledLikeAnImage) {
  EXPECT_THAT(
      RunText(R"("buffers": {"o": {"type": "int", "count": 1}}, "check": {"expect": {"o": 3}},
      "steps": {"kernel": "k", "args": ["o", {"struct": [{"int": 3}]}], "global": 1})",
              "typedef struct { int w; } image_size; kernel void k(global int* o, image_size s) { "
              "*o = s.w; }"),
      PassesChecked());
}

}  // namespace
}  // namespace clgate::test
