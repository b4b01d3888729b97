#include <unistd.h>

#include "gate/suites/child.hpp"
#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {
namespace {

// The recorded program is a shell script around the pipeline.
class RecordedProcesses : public PipelineSandbox {
 protected:
  std::string Command(const std::string& script, const std::string& flags = "") const {
    WriteProgram("plan", kPlan);
    Write("app.sh", script);
    return "clgate run sh --record --processes 1 --out r.json " + flags + " -- app.sh";
  }
};

TEST_F(RecordedProcesses, EveryRunReadsTheWholeStandardInput) {
  const std::string run = Command("cksum >> seen; pipeline");
  const std::string sums =
      Shell("seq 30000 > input; for run in 1 2 3; do cksum < input; done").output;
  for (const std::string& line : {run + " < input", "cat input | " + run}) {
    ASSERT_THAT(Shell("rm -f seen; " + line), Exits(0));
    EXPECT_EQ(Read("seen"), sums) << line;
  }
}

TEST_F(RecordedProcesses, APipeKeepsWhatNoProgramReadsAndNeedNotEnd) {
  EXPECT_EQ(
      Shell("yes | { " + Command("head -c 10000 | cksum >> seen; pipeline") + " >&2; }; uniq seen")
          .output,
      Shell("yes | head -c 10000 | cksum").output);
  EXPECT_EQ(Shell("echo kept | { " + Command("pipeline") + " >&2; cat; }").output, "kept\n");
}

TEST_F(RecordedProcesses, ABaselineKnowsItsInputAndNoArgumentIsAPipe) {
  Command("cksum; pipeline");
  IgnoreWholeTime();
  const std::string words = " sh --record --processes 1 -- app.sh";
  ASSERT_THAT(Shell(kScriptedTimes + "seq 4 | clgate baseline save" + words), Exits(0));
  EXPECT_THAT(Shell(kScriptedTimes + "seq 4 > input; clgate baseline check" + words + " < input"),
              Exits(0));
  EXPECT_THAT(Shell(kScriptedTimes + "seq 1 | clgate baseline check" + words),
              Exits(2, "another standard input"));
  EXPECT_THAT(Shell("seq 4 | clgate baseline check" + words + " --in=/dev/fd/3 3<&0"),
              Exits(2, "names a pipe"));
}

TEST_F(RecordedProcesses, OneThatDetachesItselfIsWaitedFor) {
  Write("late.sh", "while kill -0 $1; do sleep 0.01; done; features twice");
  EXPECT_THAT(Shell(Command("pipeline; setsid sh late.sh $$ &")), Exits(0, "twice"));
  Write("late.sh", "while kill -0 $1; do sleep 0.01; done; ulimit -c 0; kill -SEGV $$");
  EXPECT_THAT(Shell(Command("pipeline; setsid sh late.sh $$ &")),
              Exits(3, "left a process behind"));
  Write("late.sh", "while kill -0 $1; do sleep 0.01; done; exec features spirv");
  EXPECT_THAT(Shell(Command("pipeline; setsid sh late.sh $$ &")),
              Exits(3, "behind that exited with code 1"));
}

TEST_F(RecordedProcesses, NoneOutlivesClgate) {
  Write("daemon.sh", "sleep 0.5; echo $$ > pid; exec sleep 100");
  const std::string is_gone =
      "; for i in $(seq 500); do grep -qs sleeping /proc/$(cat pid)/status || exit 0; sleep 0.01; "
      "done; exit 1";
  const std::string script = "setsid sh daemon.sh &";
  EXPECT_THAT(Shell(Command(script, "--record-timeout 2s") + is_gone),
              Exits(0, "but its process sleep still runs"));
  EXPECT_THAT(Shell("rm pid; TMPDIR=$PWD " + Command(script) +
                    " & until test -s pid; do sleep 0.01; done; kill -9 $!" + is_gone),
              Exits(0));
}

TEST_F(RecordedProcesses, OneThatLoadsADriverUnseenBreaksTheGate) {
  EXPECT_THAT(Shell(Command(R"(pipeline; sleep 1 | observer "$DOUBLES/libplug-in.so")")),
              Exits(3, "escapes the recorder: its process observer"));
}

TEST_F(RecordedProcesses, OneOfAnotherUserBreaksTheGate) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can start a process as another user";
  EXPECT_THAT(Shell(Command(R"(pipeline; exec 3< "$DOUBLES/libplug-in.so"; cp "$DOUBLES/observer" .
      sleep 1 | setpriv --reuid 65534 ./observer /proc/self/fd/3)")),
              Exits(3, "escapes the recorder: its process observer"));
}

TEST_F(RecordedProcesses, SeeNoChangeInDlerrorOrSignals) {
  ASSERT_THAT(Shell(Command("observer >> seen; pipeline")), Exits(0));
  const std::string alone = Shell("observer").output;
  EXPECT_THAT(alone, HasSubstr("dlerror 1"));
  EXPECT_EQ(Read("seen"), alone + alone + alone);
}

TEST_F(RecordedProcesses, WhatTheyPrintTakesBoundedMemory) {
  const Finished run =
      Shell(Command("yes | head -c 100000000; until test $(stat -Lc %b /proc/$$/fd/1) -lt 40000; "
                    "do sleep 0.01; done; echo last; exit 1",
                    "--record-timeout 60s"));
  EXPECT_THAT(run, Exits(3, "exited with code 1 y y"));
  EXPECT_THAT(run, Says("y last"));
}

TEST_F(RecordedProcesses, TheSizeLimitStopsThemAtOnceAndCountsThemAll) {
  WriteProgram("plan", kPlan);
  EXPECT_THAT(Shell("clgate record sh --out r --record-limit 5Ki -- -c 'pipeline; sleep 1000'"),
              Exits(2, "over its limit"));
  EXPECT_THAT(Shell("clgate gate pipeline pipeline --record --record-limit 5Ki"),
              Exits(0, "there was no room for its data"));
  WriteProgram("other", Edited(kPlan, {"index", "random"}));
  EXPECT_THAT(Shell(Command("pipeline; pipeline", "--record-limit 16Ki")), Exits(0));
  EXPECT_THAT(Shell(Command("pipeline; pipeline other; sleep 1000", "--record-limit 16Ki")),
              Exits(2, "over its limit"));
}

TEST_F(RecordedProcesses, MemoryCountsForAsLongAsTheDriverHoldsIt) {
  const auto peak_of = [&](const std::string& features) {
    EXPECT_THAT(Shell("clgate record features --out r -- " + features), Exits(0));
    return ReadJson("r/clgate-recording.json").at("counts").at("peak_memory").get<int>();
  };
  EXPECT_EQ(peak_of("queued"), 3 * 4096);
  EXPECT_EQ(peak_of("arenas queued"), 7 * 4096);
}

// A shell starts its commands by vfork, and cannot stop until its child has gone on to exec.
TEST(ProgramInVfork, CanBeStopped) {
  Child shell({{"sh", "-c", "while :; do /bin/true; done"}}, Child::Role::kCaptured,
              Child::Reach::kDescendants);
  for (int pause = 0; pause < 300; ++pause) {
    ASSERT_FALSE(shell.WaitFor(Seconds(0.0005)));
    shell.Stop();
    shell.Continue();
  }
}

}  // namespace
}  // namespace clgate::test
