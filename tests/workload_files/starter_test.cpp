#include "tests/workload_files/workload_sandbox.hpp"

namespace clgate::test {
namespace {

class StartingFile : public WorkloadSandbox {
 protected:
  // Writes it, and runs the command that it prints.
  Finished Try(const std::string& source, const std::string& flags = "") const {
    Write("k.cl", source);
    return Shell(
        "rm -f k.json; clgate-bench --new-workload k.cl " + flags +
        R"sh( 2>said >/dev/null && cat said && BENCHMARK_DRY_RUN=1 sh -c "$(sed -n 's/.*then run: //p' said)")sh");
  }
  static ::testing::Matcher<const Finished&> Runs() { return Exits(0, "0 skipped, 0 failed"); }
};

TEST_F(StartingFile, GuessesNoMembersForAStructThatIsNotPlain) {
  for (const std::string type :
       {"typedef union { float f; int i; } P;",
        "typedef struct { char a; char b __attribute__((aligned(2))); } P;",
        "#ifdef F\ntypedef struct { float i; } P;\n#else\ntypedef struct { int i; } P;\n#endif"}) {
    EXPECT_THAT(Try(type + "\nkernel void k(global P* p) { p[get_global_id(0)] = p[0]; }"),
                Says("Put in the real type of: p"))
        << type;
    EXPECT_THAT(Read("k.json"), HasSubstr(R"("type": "uint")")) << type;
  }
}

TEST_F(StartingFile, FindsAKernelBehindAMacro) {
  EXPECT_THAT(
      Try("#ifdef ADD\nkernel void k(global float* p) { p[get_global_id(0)] += 1; }\n#endif"),
      AllOf(Runs(), Says("guessed: -DADD")));
}

TEST_F(StartingFile, GuessesMacrosAndReplacesNoFile) {
  Write(
      "my kernel.cl",
      "kernel void k(global const REAL* in, global REAL* out, local int* room, int w, float2 f) {\n"
      "  local REAL tile[TILE]; tile[0] = f.x; out[get_global_id(1) * w + get_global_id(0)] = "
      "in[0]; }");
  EXPECT_THAT(Shell("clgate-bench --new-workload 'my kernel.cl'"),
              Exits(0, "Wrote my kernel.json"));
  EXPECT_THAT(Read("my kernel.json"),
              AllOf(HasSubstr("-DREAL=float -DTILE={wg}"), HasSubstr("// int w"),
                    HasSubstr(R"("buffers": ["out"])")));
  EXPECT_THAT(Shell("clgate-bench --workload . --benchmark_dry_run --axis n=64"),
              Exits(0, "2 measured"));
  EXPECT_THAT(Shell("clgate-bench --new-workload 'my kernel.cl'"), Exits(2, "exists already"));
}

TEST_F(StartingFile, FollowsARequiredGroupAnOffsetAndASwitch) {
  EXPECT_THAT(Try("#ifdef SINGLE\n#define T float\n#define T4 float4\n#endif\n"
                  "__attribute__((reqd_work_group_size(24, 1, 1)))\n"
                  "kernel void k(global const T4* a, global T* b, ulong b_offset) {"
                  "  b[b_offset + get_global_id(0)] = a[get_global_id(0)].x; }"),
              AllOf(Runs(), Says("guessed: -DSINGLE")));
}

TEST_F(StartingFile, KeepsTheBracesOfAnOption) {
  EXPECT_THAT(
      Try("constant int t[] = TABLE;\nkernel void k(global int* a) { a[get_global_id(0)] = t[1]; }",
          "--options='-DTABLE={1,2}'"),
      Runs());
  EXPECT_THAT(Read("k.json"), HasSubstr("-DTABLE={{1,2}}"));
}

TEST_F(StartingFile, FollowsImagesAndStructs) {
  EXPECT_THAT(
      Try("typedef struct { int start, count; float w[2]; } Node; struct Scale { float by; };\n"
          "kernel void k(read_only image2d_t a, global const Node* nodes, struct Scale s, global "
          "float* out) {"
          "  int2 at = (int2)(get_global_id(0), get_global_id(1));"
          "  out[at.x] = s.by * read_imageui(a, at).x + nodes[at.x].w[1]; }"),
      AllOf(Runs(), Says("clgate record PROGRAM")));
  EXPECT_THAT(Read("k.json"), AllOf(HasSubstr("UNSIGNED_INT32"),
                                    HasSubstr(R"({"start":"int","count":"int","w":"float[2]"})")));
}

TEST_F(StartingFile, TakesOptionsFoldersSourcesAndAName) {
  Write("headers/a.h", "#define A 1\n");
  Write("more/b.h", "#define B 1\n");
  Write("first.cl", "kernel void helper() {} int f() { return C; }\n");
  const std::string source =
      "#include <a.h>\n#include <b.h>\nkernel void other(global int* o) {}\n"
      "kernel void wanted(global float* o) { o[get_global_id(0)] = A + B + f(); }";
  EXPECT_THAT(
      Try(source, "--kernel wanted --source first.cl --include headers --options '-DC=2 -I more'"),
      AllOf(Runs(), Not(Says("guessed"))));
  EXPECT_THAT(Read("k.json"), HasSubstr(R"("kernel": "wanted")"));
  EXPECT_THAT(Try("kernel void one() {}", "--kernel on"), Exits(2));
  EXPECT_THAT(Read("said"), HasSubstr("did you mean 'one'?"));
}

TEST_F(StartingFile, IsASkeletonWhereTheBuildFailsAndBlamesNoGuess) {
  EXPECT_THAT(Try("kernel void k(__global const unsigned int* restrict in, global Thing* out, int "
                  "n) { out->a = *in; }"),
              AllOf(Exits(3, "It does not build yet"), Says("unknown type name 'Thing'"),
                    Not(Says("'float'"))));
  EXPECT_THAT(Read("k.json"), AllOf(HasSubstr(R"("in": { "type": "uint")"), HasSubstr("// int n"),
                                    HasSubstr(R"("options": "")")));
}

}  // namespace
}  // namespace clgate::test
