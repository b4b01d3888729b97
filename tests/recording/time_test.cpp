#include <algorithm>

#include "tests/support/sandbox.hpp"

namespace clgate::test {

namespace {

// tests/programs/frames.c sleeps for most of its work, and an edit makes that several times as
// long. With a threshold of 100%, no load on the machine changes a verdict.
class RecordedTime : public Sandbox {
 protected:
  Finished Clgate(const std::string& words) const {
    return Shell(kScriptedTimes + "export FRAMES=4 SLEEP_MS=5 ELEMENTS=64 LAUNCHES=1; clgate " +
                 words);
  }

  Finished Gate(const std::string& flags) const {
    return Clgate("gate frames frames --record --threshold 100% --json v.json " + flags);
  }
};

TEST_F(RecordedTime, OfTheHostFailsWithItsLineAndBothTimelines) {
  EXPECT_THAT(
      Gate(
          R"(--new-env SLEEP_MS=25 --trace t --html r.html --figure 'fps=speed: (\S+)' --filter 'work|fig')"),
      AllOf(Exits(1, "while the host computes"), Says("between clFinish at frames.c:"),
            Says("for a pass"), Says("worst slowdown +")));
  EXPECT_EQ(Judged("total/work_time").at("status"), "slower");
  EXPECT_LT(Judged("figure/fps").at("change"), -0.5);
  for (const char* name : {"t/base.json", "t/new.json"}) {
    const nlohmann::json events = ReadJson(name).at("traceEvents");
    EXPECT_EQ(
        std::ranges::count(events, "stir", [](const auto& event) { return event.at("name"); }), 4);
  }
  EXPECT_THAT(Shell("clgate merge v.json --html merged.html; cat merged.html"), Says("host waits"));
}

TEST_F(RecordedTime, NamesNoFunctionOfAStrippedProgram) {
  ASSERT_THAT(Shell("strip -o stripped \"$DOUBLES/frames\""), Exits(0));
  EXPECT_THAT(Clgate("gate ./stripped ./stripped --record --threshold 100% --new-env SLEEP_MS=25 "
                     "--filter work"),
              Exits(1, "between clFinish at stripped and"));
}

TEST_F(RecordedTime, IsSkippedOnlyWhenNothingDiffers) {
  ASSERT_THAT(Shell("strip -o stripped \"$DOUBLES/frames\""), Exits(0));
  EXPECT_THAT(Clgate("gate frames ./stripped --record --changed-only --json v.json"), Exits(0));
  EXPECT_EQ(Judged("total/work_time").value("identical", false), true);
  EXPECT_THAT(Gate("--filter work --new-env OTHER=1 --prepare 'echo >>runs'"), Exits(0));
  EXPECT_EQ(Read("runs").size(), 3 + 2 * Judged("total/work_time").at("rounds").get<size_t>());
}

TEST_F(RecordedTime, ThatCannotBeTakenIsNoPass) {
  EXPECT_THAT(Gate("--prepare 'echo dirty; false'"),
              AllOf(Exits(3, "--prepare exited with code 1"), Says("dirty")));
  EXPECT_THAT(Gate("--filter fig --time-all --figure 'x=absent'"), Exits(3, "printed no line"));
  EXPECT_THAT(Gate("--filter work --prepare 'echo >>runs; test $(wc -l <runs) -le 3'"),
              Exits(3, "in a timed run of the"));
  EXPECT_THAT(Gate("--filter work --time-all --budget 1ms"), Exits(2, "too small to ever fail"));
  EXPECT_THAT(Clgate("gate frames frames --figure x=y"), Exits(2, "need --record"));
}

TEST_F(RecordedTime, OfAFigureThatTheBaseDoesNotPrintIsNoPassUnlessTheConfigAddsIt) {
  Write("clgate.json", R"json({"figures": {"fps:higher": "^new (\\S+)"}})json");
  Write("before.json", "{}");
  const std::string gate = "gate sh sh --record --filter 'fig|result' --new-env LINE=new ";
  const std::string program = " -- -c 'frames; echo $LINE 5'";
  EXPECT_THAT(Clgate(gate + "--undecided warn" + program),
              Exits(4, "only where both sides print it"));
  EXPECT_THAT(Clgate(gate + "--base-config before.json" + program), Exits(0, "1 added"));
}

TEST_F(RecordedTime, OfAProgramThatOnlyMovesDataIsJudged) {
  EXPECT_THAT(
      Gate("--base-env LAUNCHES=0 --new-env LAUNCHES=0 --new-env SLEEP_MS=25 --filter -wall"),
      Exits(1));
  EXPECT_EQ(Judged("total/result").at("status"), "same");
}

TEST_F(RecordedTime, OfProcessesThatWorkAtOnceCountsOnce) {
  EXPECT_THAT(Clgate("gate sh sh --record --threshold 100% --filter work --new-env SLEEP_MS=50 -- "
                     "-c 'frames & frames & frames; wait'"),
              Exits(1));
}

TEST_F(RecordedTime, ThatIsFixedDoesNotPassByDoingLess) {
  EXPECT_THAT(
      Gate("--base-env RUN_MS=100 --new-env RUN_MS=100 --new-env SLEEP_MS=25 --filter work"),
      Exits(1, "runs for a fixed time"));
}

TEST_F(RecordedTime, ThatIsFixedInCpuTimeDoesNotPassByDoingLess) {
  EXPECT_THAT(Clgate("gate host_edits host_edits --record --threshold 100% --new-env EDITED=1 "
                     "--filter work_time -- slower_for_fixed_cpu_time"),
              Exits(1, "slower total/work_time"));
}

TEST_F(RecordedTime, IsTakenWhereOnlyTheAbsenceOfAFileDiffers) {
  ASSERT_THAT(Shell("git init -q && cp \"$DOUBLES/host_edits\" app && git add app && "
                    "git commit -qm app && touch slow && git add slow"),
              Exits(0));
  EXPECT_THAT(Clgate("gate --base-rev HEAD --suite ./app --record --threshold 100% "
                     "--filter work_time -- sleeps_beside_a_file"),
              Exits(1, "slower total/work_time"));
}

TEST_F(RecordedTime, IsCalibratedAndBisected) {
  EXPECT_THAT(Clgate("calibrate frames --record --trials 1 --threshold 100% --filter work_time"),
              Exits(0, "total/work_time"));
  ASSERT_THAT(Shell("git init -q && printf '#!/bin/sh\\nSLEEP_MS=$(cat ms) exec frames\\n' >app && "
                    "chmod +x app && for ms in 5 6 40 41; do echo $ms >ms; git add -A; "
                    "git commit -qm \"sleep $ms\"; done"),
              Exits(0));
  EXPECT_THAT(Clgate("bisect HEAD~3 HEAD --suite ./app --record --threshold 100% "
                     "--filter work_time | tail -n 2"),
              AllOf(Says("The first commit that slows total/work_time"), Says("sleep 40")));
}

TEST_F(RecordedTime, IsHeldToTheProgramThatABaselineHasKept) {
  Write("clgate.json",
        R"json({"threshold": "100%", "figures": {"fps:higher": "speed: (\\S+)"}})json");
  Write("app", "#!/bin/sh\nSLEEP_MS=$(cat pause) exec frames\n");
  Write("pause", "5");
  ASSERT_THAT(Shell("chmod +x app"), Exits(0));
  ASSERT_THAT(Clgate("baseline save ./app --record --processes 3"), Exits(0, "figure/fps"));
  Write("pause", "25");
  EXPECT_THAT(Clgate("baseline check ./app --record --filter work"),
              AllOf(Exits(1, "Against the kept suite"), Says("while the host computes")));
  ASSERT_THAT(Shell("rm -r results/baselines/.kept/*/*/program"), Exits(0));
  EXPECT_THAT(Clgate("baseline check ./app --record --processes 3 --filter work"),
              AllOf(Not(Exits(0)), Says("by the stored figures")));
}

}  // namespace

}  // namespace clgate::test
