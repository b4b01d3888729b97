#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

using LoadedCode = Sandbox;

// The plain benchmark reads its times as another suite would its kernels.
TEST_F(LoadedCode, AKeptSuiteReadsItsOwnCopyOfAFileEvenAfterAMove) {
  Write("a/times", "a 100\n");
  ASSERT_THAT(Shell("cd a; clgate baseline save plain-benchmark --processes 1"), Exits(0));
  EXPECT_THAT(Shell("cd a; clgate baseline check plain-benchmark"), Exits(0, "the same code"));
  Write("a/times", "a 130\n");
  EXPECT_THAT(Shell("mv a b; cd b; clgate baseline check plain-benchmark"),
              AllOf(Exits(1, "Against the kept suite"), Not(Says("the same code")),
                    Not(Says("stored figures"))));
}

TEST_F(LoadedCode, AFileThatWasNotKeptMakesTheStoredFiguresCount) {
  Write("times", "a 100\n");
  Write("other", "a 130\n");
  ASSERT_THAT(Shell("clgate baseline save plain-benchmark --processes 1"), Exits(0));
  EXPECT_THAT(Shell("PLAIN_TIMES=other clgate baseline check plain-benchmark --processes 1"),
              Exits(1, "other as it is today"));
}

// As a driver loads its compiler, or a program a library of the system's.
TEST_F(LoadedCode, AChangedLibraryThatBothSidesLoadMakesTheStoredFiguresCount) {
  const std::string words = " $TOY --processes 2 -- --benchmark_filter=beta --max-time 1ms";
  const std::string toy = "; TOY_PLUG_IN=./libcompiler.so clgate baseline ";
  ASSERT_THAT(Shell("cp \"$DOUBLES\"/pace1/* libcompiler.so" + toy + "save" + words), Exits(0));
  EXPECT_THAT(Shell("true" + toy + "check" + words), Exits(0, "the same code"));
  EXPECT_THAT(Shell("cp \"$DOUBLES\"/pace2/* libcompiler.so" + toy + "check" + words),
              AllOf(Exits(1, "Both builds load libcompiler, which changed"), Not(Says("machine"))));
}

TEST_F(LoadedCode, TwoSidesThatReadDifferentFilesAreNotTheSameCode) {
  Write("times", "a 100\n");
  Write("other", "a 101\n");
  EXPECT_THAT(Shell("clgate gate plain-benchmark plain-benchmark --new-env PLAIN_TIMES=other"),
              AllOf(Exits(0), Not(Says("the same code"))));
}

TEST_F(LoadedCode, ARevisionThatReadsTheWorkingTreeIsRefused) {
  Write("times", "a 100\n");
  EXPECT_THAT(Shell("git init -q; git add times; git commit -qm a; echo 'a 200' > times; "
                    "PLAIN_TIMES=\"$PWD/times\" "
                    "clgate gate --base-rev HEAD --suite ./suite --build 'cp "
                    "\"$DOUBLES/plain-benchmark\" suite'"),
              Exits(2, "times from the working tree"));
}

TEST_F(LoadedCode, ACachedBinaryIsRebuiltWhenALibraryHasChanged) {
  const std::string run =
      "; ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=./libcompiler.so "
      "clgate-bench --preset smoke --benchmark_filter=saxpy.*naive "
      "--benchmark_dry_run --benchmark_format=json | grep label | sed -n 1p";
  ASSERT_THAT(Shell("cp \"$DOUBLES\"/pace1/* libcompiler.so" + run), Says("rebuilt from source"));
  EXPECT_THAT(Shell("true" + run), Says("from the cache"));
  EXPECT_THAT(Shell("cp \"$DOUBLES\"/pace2/* libcompiler.so" + run), Says("rebuilt from source"));
}

}  // namespace
}  // namespace clgate::test
