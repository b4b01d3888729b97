#include <fmt/format.h>

#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {
namespace {

using LostFiles = PipelineSandbox;

TEST_F(LostFiles, AnEditToAnyFileOfARecordingIsKept) {
  WriteProgram("plan", kPlan);
  const std::string record = "clgate record pipeline --out r";
  ASSERT_THAT(Shell(record + " && echo mine > r/notes.txt && cp -r r first"), Exits(0));
  for (const std::string edit :
       {"echo '// mine' | tee -a r/programs/*/kernel.cl", "echo '// mine' >> r/scale.json",
        "echo mine | tee -a r/data/*", "sed -i s/weight.:/\\\\01/ r/clgate-recording.json",
        "echo mine > $(ls -d r/programs/*)/more.h"}) {
    EXPECT_THAT(Shell(fmt::format("rm -r r; cp -r first r; {}; {}", edit, record)),
                Exits(2, "has been edited"))
        << edit;
    EXPECT_THAT(Shell("diff -r first r"), Exits(1)) << edit;
  }
  WriteProgram("plan", Edited(kPlan, {"launch shift 1024 64 1 t out 5;", ""}));
  EXPECT_THAT(Shell("rm -r r; cp -r first r; sed -i 's/$/\\r/' r/*.json r/programs/*/*; " + record),
              Exits(0));
  EXPECT_EQ(Shell("LC_ALL=C ls -A r").output,
            "clgate-recording.json\ndata\nnotes.txt\nprograms\nscale.json\n");
}

TEST_F(LostFiles, AFailedWriteLeavesTheOldBaselineAndItsSuite) {
  Write("times", "a 100\n");
  const std::string save = "clgate baseline save plain-benchmark --processes 1";
  ASSERT_THAT(Shell(save + " && cp -r results first"), Exits(0));
  Write("times", "a 200\n");
  EXPECT_THAT(
      Shell("LD_PRELOAD=$DOUBLES/libfull-disk.so FULL_BELOW=$PWD/results/baselines/.kept/ " + save),
      Exits(2, "No space left"));
  EXPECT_THAT(Shell("diff -r first results"), Exits(0));
}

TEST_F(LostFiles, AFailedWriteLeavesTheOldRecording) {
  WriteProgram("plan", kPlan);
  ASSERT_THAT(Shell("clgate record pipeline --out r && cp -r r first"), Exits(0));
  WriteProgram("plan", kPlan, Edited(kKernels, {"3 * a", "4 * a"}));
  EXPECT_THAT(
      Shell(
          R"(LD_PRELOAD=$DOUBLES/libfull-disk.so FULL_BELOW=$PWD/r/ clgate record pipeline --out r)"),
      Exits(2, "No space left"));
  EXPECT_THAT(Shell("diff -r first r"), Exits(0));
}

TEST_F(LostFiles, EverySignalThatCanBeCaughtCleansUp) {
  ASSERT_THAT(Shell("mkdir tmp; git init -q; git commit -q --allow-empty -m a; git commit -q "
                    "--allow-empty -m b"),
              Exits(0));
  for (const std::string signal : {"HUP", "PIPE", "QUIT", "USR1", "ALRM", "RTMIN"}) {
    const Finished run = Shell(
        "ulimit -c 0; TMPDIR=$PWD/tmp clgate gate --base-rev HEAD^ --suite app --build 'kill -" +
        signal + " $PPID; sleep 100'");
    EXPECT_GT(run.code, 128) << signal;
    EXPECT_EQ(Shell("ls -A tmp; git worktree list | wc -l").output, "1\n") << signal;
  }
}

}  // namespace
}  // namespace clgate::test
