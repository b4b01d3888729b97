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
