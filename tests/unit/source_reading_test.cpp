#include <gmock/gmock.h>

#include "clc/variables.hpp"
#include "fixtures/device/ptx.hpp"
#include "gate/live/source_finder.hpp"
#include "io/file.hpp"

namespace clgate {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(ProgramVariables, AreThoseThatOutliveALaunch) {
  EXPECT_THAT(clc::ProgramVariablesIn(
                  clc::Lex("global int a = 1; __global double2 table[64];"
                           "void f() { static global int calls; global int* own = 0; }")),
              ElementsAre("a", "calls", "table"));
  EXPECT_THAT(clc::ProgramVariablesIn(
                  clc::Lex("typedef global int* P; const global int c[1] = {1}; constant int d = 1;"
                           "struct S { global int* p; }; global int* f(global int* x, int y);"
                           "kernel void k(global int* x, global int* y) {}")),
              IsEmpty());
}

TEST(StoredTypes, AreThoseOfGlobalMemory) {
  const std::string head =
      ".version 8.0\n.target sm_90\n.entry k()\n{\nst.local.u32 [a], r;\nst.global.v4.f32 [b], "
      "f;\n";
  EXPECT_THAT(StoredTypesOf("k", head + "}\n"), ElementsAre("float"));
  EXPECT_THAT(StoredTypesOf("k", head + "atom.global.add.u32 r, [b], 1;\n}\n"),
              ElementsAre("", "float"));
}

TEST(ChangedLines, AreOnlyThoseThatTheKernelCanReach) {
  const auto source = [](const std::string& n) {
    std::string text = R"(#define OWN @
#define OTHERS @
#define CALL(f) f##_step()
constant int table[2] = {@, 0};
constant int unused[2] = {@, 0};
typedef struct __attribute__((packed)) { int a[@]; } Item;
int first_step() { return table[@]; }
int helper() { return unused[@]; }
kernel void other(global int* x) {
#if @
  *x = helper() + OTHERS + @;
#endif
}
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void slow(global Item* x) {
  x->a[0] = CALL(first) + OWN + @;
})";
    for (size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, n);
    return SourceText{text};
  };
  std::vector<std::string> places;
  for (const std::string& line : ChangedLines({source("1"), source("2")}, "slow")) {
    if (const size_t end = line.find(" is now"); end != std::string::npos)
      places.push_back(line.substr(0, end));
  }
  EXPECT_THAT(places, ElementsAre("line:15", "line:1", "line:4", "line:6", "line:7"));
  const std::string head = "#define KERNEL(name) kernel void name()\nKERNEL(slow) {\n";
  EXPECT_THAT(ChangedLines({SourceText{head + "f(1);\n}"}, {head + "f(2);\n}"}}, "slow"),
              ElementsAre("line:3 is now: f(2);", "line:3 was: f(1);"));
  EXPECT_THAT(ChangedLines({SourceText{"#ifndef CLGATE_ONCE_a\n" + head + "}\n#endif"},
                            {"#ifndef CLGATE_ONCE_b\n" + head + "}\n#endif"}},
                           "slow"),
              ElementsAre());
}

TEST(SourceFinder, NamesTheUsersLineOfASourceThatWasCutIntoWords) {
  const TemporaryFolder folder;
  WriteFile(folder.path() / "kernels.cpp",
            "string Code() { return R(\nvoid f() { x = 2 * y; }\nvoid g() { // twice\n  x = 3 * "
            "y;\n}); }\n");
  const auto finder =
      std::make_shared<SourceFinder>(folder.path(), std::set{folder.path() / "kernels.cpp"});
  const std::string start = "void\nf()\n{\nx\n=\n2\n*\ny;\n}\nvoid\ng()\n{\nx\n=\n";
  const FindOrigin find = [&](const auto& lines, size_t i) { return finder->Find(lines, i); };
  EXPECT_THAT(
      ChangedLines({SourceText{start + "2\n*\ny;\n}\n"}, {start + "3\n*\ny;\n}\n", find}}, "g"),
      ElementsAre("kernels.cpp:4 is now: x = 3 * y;", "line:15 was: 2"));
}

}  // namespace
}  // namespace clgate
