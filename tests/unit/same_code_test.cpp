// What counts as the same code, by the source and by NVIDIA's PTX.

#include <gtest/gtest.h>

#include "fixtures/device/includes.hpp"
#include "fixtures/device/ptx.hpp"
#include "fixtures/workload_file/source_tokens.hpp"

namespace clgate {
namespace {

std::string CodeOfA(const std::string& source, const std::string& options = "") {
  return SourceTokens::Of(source, options).value().TextFor({"a"});
}

const std::string kKernelA = "kernel void a(global int* x) { *x = 1; }\n";

TEST(SameSource, WhateverItsCommentsAndLayout) {
  EXPECT_EQ(CodeOfA(kKernelA), CodeOfA("#line 1 \"k.cl\"\n// Sets it. \\\n to one\nkernel void\n"
                                       "a(global /* out */ int* x) {\n  *x = 1;\n}"));
}

TEST(SameSource, ButNotWhereABlankOrALineEndMatters) {
  for (const auto& [one, other] :
       {std::pair{"#define F(x) 1\n", "#define F (x) 1\n"},
        {"#define A 1\nint b;", "#define A 1 int b;\n"},
        {"int f(int a) { return a+ +a; }", "int f(int a) { return a++a; }"},
        {"constant char s[] = \"// a\";", "constant char s[] = \"// b\";"},
        {"constant char s[] = \"a  b\";", "constant char s[] = \"a b\";"},
        {"// one \\\nint b;\n", "// one\nint b;\n"},
        {"// one\rint b;\n", "// one\rint c;\n"}}) {
    EXPECT_NE(CodeOfA(one + kKernelA), CodeOfA(other + kKernelA)) << one;
  }
  EXPECT_NE(CodeOfA(kKernelA + "int b; /* */", "-DP=/*"),
            CodeOfA(kKernelA + "int c; /* */", "-DP=/*"));
}

TEST(SameSource, WhateverItsLineBreaks) {
  for (const std::string end : {"\n", "\r\n", "\r\r\n", "\r"})
    EXPECT_EQ(CleanSource("k.cl", std::string("// one").append(end).append("int b;")).text,
              "// one\nint b;");
}

TEST(SameSource, IsUnknownWhereTheTokensDoNotTell) {
  for (const char* text : {"int l = __LINE__;", "#include HEADER\n", "# /**/ import \"a.h\"\n",
                           "#if __has_include(\"a.h\")\n#endif\n", "// ?\?/\nint b;"}) {
    EXPECT_FALSE(SourceTokens::Of(text + kKernelA, "")) << text;
  }
  EXPECT_FALSE(SourceTokens::Of(kKernelA, "-DL=__LINE__"));
}

// `text` has a '@' for the number that differs.
bool NeighbourCounts(const std::string& text, const std::string& options = "") {
  const auto with = [&](char digit) {
    std::string source = text;
    source[source.find('@')] = digit;
    return CodeOfA(source, options);
  };
  return with('1') != with('2');
}

TEST(SameSource, WhateverANeighbourDoesOnItsOwn) {
  EXPECT_FALSE(
      NeighbourCounts("#define N 4\ntypedef float real;\nint h(int v) { return v; }\n" + kKernelA +
                      "__kernel __attribute__((vec_type_hint(int))) void b(global real* x) {"
                      " if (*x) { *x = sqrt(N * @.0f); } }"));
}

TEST(SameSource, ButNotWhereTheNeighbourCanReachIt) {
  for (const char* text :
       {"int h(int v) { return v; } kernel void b(global int* x) { *x = h(@); }",
        "int h(int v) { return v; }\n#define H h\nkernel void b(global int* x) { *x = H(@); }",
        "#define H h\nint H(int v) { return v; } kernel void b(global int* x) { *x = h(@); }",
        "constant int t[2] = {1, 2}; kernel void b(global int* x) { *x = t[0] + @; }",
        "kernel void b(global int* x) { a(x + @); }",
        "kernel void b(global int* x) { *x = @; } void c(global int* x) { b(x); }",
        "kernel void b(global int* x) {\n#define N @\n}",
        "kernel void b(global int* x) { _Pragma(\"x\") *x = @; }",
        "#define CALL(n) n##_impl\nkernel void b(global int* x) { *x = @; }",
        "#define END }\nkernel void b(global int* x) { END void c() { int v = @; }",
        "HELPERS(@) kernel void b(global int* x) { }",
        "kernel void NAME(b)(global int* x) { *x = @; }"}) {
    EXPECT_TRUE(NeighbourCounts(kKernelA + text)) << text;
  }
  EXPECT_TRUE(NeighbourCounts("kernel void NAME(global int* x) { *x = @; }", "-DNAME=a"));
}

// `place` is where the kernel `a` stands among the module's functions.
std::string Module(const std::string& place, const std::string& others,
                   const std::string& table = "{1, 2}", const std::string& step = "add") {
  return "// Generated\n.version 8.7\n.target sm_90, texmode_independent\n.address_size 64\n"
         ".const .align 4 .b8 t[2] = " +
         table +
         ";\n"
         ".func (.param .b32 result) h(\n.param .b32 h_param_0\n)\n{\n" +
         step + ".s32 %r1, %r1, 1;\n}\n" + others +
         ".entry a(\n.param .u64 .ptr .global a_param_0\n)\n{\n"
         ".local .b8 __local_depot" +
         place +
         "[8];\nmov.u64 %rd1, t;\n"
         "$L__BB" +
         place + "_1:\n{ // callseq " + place +
         "\ncall.uni (r), h, (p);\n}\n"
         "bra $L__BB" +
         place + "_1;\n}\n";
}

TEST(SamePtx, FollowsWhatTheKernelUses) {
  const std::string alone = PtxOf({"a"}, Module("1", "")).value();
  EXPECT_EQ(alone,
            PtxOf({"a"}, Module("2", ".global .u32 g;\n.entry b()\n{\nld.u32 %r1, [g];\n}\n")));
  EXPECT_NE(alone, PtxOf({"a"}, Module("1", "", "{1, 3}")));
  EXPECT_NE(alone, PtxOf({"a"}, Module("1", "", "{1, 2}", "sub")));
  EXPECT_NE(alone, PtxOf({"a"}, Module("1", ".pragma \"nounroll\";\n")));
  EXPECT_FALSE(PtxOf({"c"}, Module("1", "")));
  EXPECT_FALSE(PtxOf({"a"}, "poclbin .entry a() {}"));
}

TEST(Ptx, IsCountedByKindOfInstruction) {
  const std::map<std::string, uint64_t> counts = {{"add", 1}, {"bra", 1}, {"call", 1}, {"mov", 1}};
  EXPECT_EQ(InstructionsOf("a", Module("1", ".entry b()\n{\nst.local.f64 [%rd1], %fd1;\n}\n")),
            counts);
  EXPECT_EQ(InstructionsOf("b", Module("1", ".entry b()\n{\n@%p1 st.local.f64 [%rd1], %fd1;\n}\n"))
                .at("st.local.f64"),
            1);
}

TEST(Ptx, HasItsRegistersAndSpillsInTheAssemblersLog) {
  const std::string log =
      "ptxas info    : Function properties for ab\n"
      "ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
      "ptxas info    : Used 16 registers, used 1 barriers, 400 bytes smem\n"
      "ptxas info    : Function properties for a\n"
      "ptxas         .     96 bytes stack frame, 88 bytes spill stores, 80 bytes spill loads\n"
      "ptxas info    : Used 32 registers, used 0 barriers\n";
  const std::map<std::string, uint64_t> found = {
      {"private_bytes", 96}, {"registers", 32}, {"spill_bytes", 88}};
  EXPECT_EQ(ResourcesInAssemblerLog("a", log), found);
  EXPECT_TRUE(ResourcesInAssemblerLog("b", log).empty());
}

}  // namespace
}  // namespace clgate
