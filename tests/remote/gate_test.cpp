#include "tests/remote/remote_sandbox.hpp"

namespace clgate::test {
namespace {

class OnAnotherMachine : public RemoteSandbox {};

TEST_F(OnAnotherMachine, OverSshASlowdownFailsWithItsCauseAndOnlyAnEditIsSentAgain) {
  WriteSide("old");
  WriteSide("new", Slow());
  Write("gates", R"(
    on="ssh far env OPENCL_LAYERS=$DOUBLES/libtimer-layer.so TIMER_SLOW_IF=SLOW POCL_CACHE_DIR=$POCL_CACHE_DIR"
    on="$on CLGATE_LOCK_DIR=$CLGATE_LOCK_DIR"
    head -c 4M /dev/urandom > data.bin
    clgate gate old new --on "$on" --send data.bin --keep kept --json v.json
    echo "exit $?"
    stat -c 'mode %a' "$FAR/clgate/agent"
    sed -i 's/2;/3;/' new/k.cl
    clgate gate old new --on "tee sent | $on" --send data.bin
    echo "exit $?")");
  EXPECT_THAT(Shell("\"$SCRIPTS/dev/with-sshd\" sh gates"),
              AllOf(Says("exit 1 mode 700"), Says("k.cl:3"), Says("broken: 1 broken exit 3")));
  EXPECT_EQ(Judged("w/n:64")["change"], 1);
  EXPECT_THAT(Read("v.json"),
              AllOf(HasSubstr("--on '<fill in the command>'"), Not(HasSubstr("ssh"))));
  EXPECT_THAT(Shell("cat kept/*/new/twice.cl").output, HasSubstr("unused"));
  EXPECT_LT(Read("sent").size(), 16U << 10U);
}

TEST_F(OnAnotherMachine, ARecordedProgramIsGatedAgainstItsRevision) {
  WriteProgram("plan", kPlan);
  Write(".gitignore", "*\n!plan*\n");
  IgnoreWholeTime();
  Shell("git init -q && git add -A && git commit -qm first");
  const std::string gate =
      "clgate gate --base-rev HEAD --record --suite build/app --on ./far --json v.json "
      "--build 'mkdir -p build && cp \"$DOUBLES/pipeline\" build/app'";
  WriteProgram("plan", kPlan, kKernels + std::string("// a comment\n"));
  EXPECT_THAT(Shell(gate), Exits(0));
  EXPECT_EQ(StatusOf("total/result"), "same");
  WriteProgram("plan", kPlan, Edited(kKernels, {"3 * a", "4 * a"}));
  EXPECT_THAT(Shell(gate), Exits(3, "scale"));
  EXPECT_TRUE(HasLeftNothing());
}

TEST_F(OnAnotherMachine, SeveralGiveOneVerdictInWhichALostOneIsAFault) {
  WriteSide("old");
  WriteSide("new", Slow());
  EXPECT_THAT(Shell("clgate gate old new --on ./far --on './far env TIMER_SLOW_IF=NEVER' "
                    "--on 'exit 7;' --json v.json"),
              Exits(3, "cannot reach machine 3: the command of --on exited with code 7"));
  std::map<std::string, std::string> statuses;
  const nlohmann::json verdict = ReadJson("v.json");
  for (const nlohmann::json& row : verdict["cases"]) statuses[row["device"]] = row["status"];
  EXPECT_THAT(statuses, ElementsAre(Pair("machine 1", "slower"), Pair("machine 2", "same")));
}

TEST_F(OnAnotherMachine, ASpreadSuiteHasEachCaseOnceEvenIfItsJobsRunOneByOne) {
  Write("old/times", "a 100\nb 100\nc 100\nd 100\ne 100\nf 100\n");
  Write("new/times", "a 100\nb 100\nc 100\nd 150\ne 100\nf 100\n");
  for (const std::string side : {"old", "new"})
    Write(side + "/suite", "#!/bin/sh\ncd " + side + " && exec ../plain-benchmark.bin \"$@\"\n");
  Shell("chmod +x old/suite new/suite; cp \"$DOUBLES/plain-benchmark\" plain-benchmark.bin");
  EXPECT_THAT(
      Shell("clgate gate old/suite new/suite --send old --send new --on 'flock queue ./far' "
            "--spread 3 --json v.json"),
      Exits(1, "Spread over 3 machines"));
  EXPECT_EQ(ReadJson("v.json")["cases"].size(), 6U);
  EXPECT_EQ(StatusOf("d"), "slower");
}

TEST_F(OnAnotherMachine, ABaselineOfWorkloadsIsKeptHereAndCheckedThere) {
  WriteSide("suite");
  EXPECT_THAT(Shell("clgate baseline save suite --on ./far --processes 2"), Exits(0));
  WriteSide("suite", Slow());
  EXPECT_THAT(Shell("clgate baseline check suite --on ./far"),
              AllOf(Exits(1, "Against the kept suite"), Says("baseline save suite --on ./far")));
}

TEST_F(OnAnotherMachine, ABaselineOfAProgramKeepsItsFiles) {
  WriteProgram("plan", kPlan);
  IgnoreWholeTime();
  const std::string words = " pipeline --record --on ./far --processes 2 -- plan";
  EXPECT_THAT(Shell("clgate baseline save" + words), Exits(0));
  WriteProgram("plan", Edited(kPlan, {"out 5", "out 6"}));
  EXPECT_THAT(Shell("clgate baseline check" + words), Exits(3, "total/result"));
}

TEST_F(OnAnotherMachine, ASuiteTakesItsOwnLibraryAlongAndTheHistoryGetsTheCommit) {
  Shell(
      "mkdir lib; cp \"$DOUBLES/pace2/libpace.so\" lib; cp \"$DOUBLES/toy-disable-new-dtags\" toy;"
      "git init -q && git commit -qm first --allow-empty");
  EXPECT_THAT(
      Shell("clgate history record ./toy --on ./far --results r -- --benchmark_filter=alpha"),
      Exits(0, "Added"));
  const nlohmann::json results = ReadJson("r/cases.json");
  EXPECT_EQ(results["benchmarks"][0]["median_ns"], 200'000);
  EXPECT_EQ(results["context"]["commit"].get<std::string>() + '\n',
            Shell("git rev-parse HEAD").output);
  EXPECT_THAT(Read("r/cases.json"), Not(HasSubstr(".far")));
}

TEST_F(OnAnotherMachine, TuneRacesThere) {
  WriteSide("suite");
  Write("suite/fast.cl", kTwice);
  Write("suite/slow.cl", Slow());
  Shell(R"(sed -i 's/"k.cl"/"{v}.cl"/; s/"n": /"v": ["fast"], &/' suite/w.json)");
  EXPECT_THAT(Shell("clgate tune suite/w.json --on ./far --axis v=slow,fast --json t.json"),
              Exits(0));
  EXPECT_THAT(ReadJson("t.json")["sizes"][0]["best"], ElementsAre("w/v:fast/n:64"));
}

TEST_F(OnAnotherMachine, BisectBuildsHereAndMeasuresThere) {
  Write(".gitignore", "*\n!times\n");
  for (const std::string times : {"a 100", "a 100\n", "a 130", "a 130\n"}) {
    Write("times", times);
    Shell("git init -q && git add -A && git commit -qm '" + std::to_string(times.size()) + times +
          "'");
  }
  EXPECT_THAT(Shell("clgate bisect HEAD~3 HEAD --on ./far --suite ./suite "
                    "--build 'cp \"$DOUBLES/plain-benchmark\" suite'"),
              Exits(0, "slows a is " + Shell("git log -1 --format=%H HEAD~").output.substr(0, 40)));
}

TEST_F(OnAnotherMachine, TheInputGoesOnlyToAProgramThatReadsIt) {
  Write("plan.cl", kKernels);
  const std::string run = "clgate run pipeline --record --on ./far --processes 1 --out r.json";
  Write("reader", "#!/bin/sh\ncat > plan && exec ./pipeline.bin\n");
  Shell("chmod +x reader; cp \"$DOUBLES/pipeline\" pipeline.bin");
  EXPECT_THAT(Shell("echo '" + std::string(kPlan) +
                    "' | clgate run ./reader --record --on ./far --processes 1 --out r.json"),
              Exits(0, "shift"));
  WriteProgram("plan", kPlan);
  EXPECT_THAT(Shell("echo for the script | { " + run + " -- plan && cat; }"),
              Exits(0, "for the script"));
}

TEST_F(OnAnotherMachine, AProgramThatDoesWithoutAFileOfTheProjectIsRefused) {
  Write("times", "a 100");
  Write("tuning", "");
  Write("library/.git", "gitdir: elsewhere");
  Shell("cp \"$DOUBLES/plain-benchmark\" plain.bin");
  for (const std::string probe : {"[ -e tuning ]", "[ -r tuning ]", "cat tuning"}) {
    Write("suite", "#!/bin/sh\n" + probe + " 2>&-; [ -e library/.git ]; exec ./plain.bin \"$@\"\n");
    const std::string gate = "chmod +x suite; clgate gate ./suite ./suite --on ./far --send times";
    EXPECT_THAT(Shell(gate), Exits(2, "looks for tuning")) << probe;
    EXPECT_THAT(Shell(gate + " --send tuning"), Exits(0)) << probe;
  }
}

TEST_F(OnAnotherMachine, ABaseThatReadsTheWorkingTreeThroughASharedDiskIsRefused) {
  WriteSide("suite");
  Shell(
      R"(sed -i "s,k.cl,$PWD/suite/&," suite/w.json; git init -q; git add suite; git commit -qm first
           sed -i 's/2;/3;/' suite/k.cl)");
  EXPECT_THAT(Shell("clgate gate --base-rev HEAD --suite suite --on ./far --changed-only"),
              Exits(2, "from the working tree"));
}

TEST_F(OnAnotherMachine, EqualMachinesDoNotReplaceEachOthersBaseline) {
  Write("times", "a 100");
  EXPECT_THAT(
      Shell(
          "clgate baseline save plain-benchmark --send times --on ./far --on ./far --processes 1"),
      Exits(2, "on machine 2: its baseline would replace"));
}

// Here the path exists on both machines, so only the edit by --prepare tells the two files apart.
TEST_F(OnAnotherMachine, AProgramThatHoldsAWholePathReadsTheCopy) {
  WriteProgram("plan", kPlan);
  Shell(R"(cp "$DOUBLES/pipeline" pipeline.bin
printf '#!/bin/sh\n: "%s/plan.cl"\nexec ./pipeline.bin "%s/plan"\n' "$PWD" "$PWD" > app; chmod +x app)");
  EXPECT_THAT(Shell("clgate run ./app --record --on ./far --send plan --processes 1 --out r.json "
                    "--prepare 'sed -i s/shift/moved/ plan plan.cl'"),
              Exits(0, "moved"));
  EXPECT_EQ(Read("plan"), kPlan);
}

}  // namespace
}  // namespace clgate::test
