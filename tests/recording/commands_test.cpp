#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {
namespace {

class RecordedSuite : public PipelineSandbox {
 protected:
  RecordedSuite() { IgnoreWholeTime(); }

  Finished Clgate(const std::string& words) const {
    return Shell(kScriptedTimes + "clgate " + words);
  }

  void Commit(const std::string& tag) const {
    ASSERT_THAT(Shell("git init -q . && git add -A && git commit -q --allow-empty -m " + tag +
                      " && git tag " + tag),
                Exits(0));
  }

  const std::string wrong_kernels_ = Edited(kKernels, {"3 * a", "4 * a"});
  const std::string slow_kernels_ = std::string(kKernels) + "// SLOW";
};

TEST_F(RecordedSuite, EachRevisionIsBuiltAndRunsInItsOwnCheckout) {
  Write(".gitignore", "app\nbinaries\n");
  WriteProgram("plan", kPlan);
  Commit("first");
  WriteProgram("plan", kPlan, slow_kernels_);
  EXPECT_THAT(
      Clgate("gate --base-rev first --build 'cp \"$DOUBLES/pipeline\" app' --suite app --record"),
      Exits(1, "3 slower"));
  EXPECT_THAT(Clgate("gate --base-rev first --suite pipeline --record -- \"$PWD/plan\""),
              Exits(2, "from the working tree"));
}

TEST_F(RecordedSuite, AProgramFromOutsideTheRepositoryIsNotItsOwnBase) {
  Write(".gitignore", "binaries\n");
  Commit("first");
  Commit("second");
  EXPECT_THAT(Clgate("gate --base-rev first --suite features --record -- twice"),
              Exits(2, "reads nothing of the revision"));
  ASSERT_THAT(Clgate("baseline save features --record --processes 2 -- twice"), Exits(0));
  Commit("saved");
  ASSERT_THAT(Shell("rm -r results/baselines/.kept"), Exits(0));
  EXPECT_THAT(Clgate("baseline check features --record --processes 2 -- twice"),
              AllOf(Says("this check is not live"), Says("Stored results")));
}

TEST_F(RecordedSuite, ABaseThatImportsTheWorkingTreeIsRefused) {
  Write(".gitignore", "__pycache__\nbinaries\n");
  Write("src/mine.py", "import os\nos.system('pipeline')\n");
  WriteProgram("plan", kPlan);
  Commit("first");
  Write("plan", std::string(kPlan) + "\n");
  const std::string gate =
      "unset PYTHONDONTWRITEBYTECODE; /usr/bin/python3 -c 'import mine' && clgate gate --base-rev "
      "first --suite /usr/bin/python3 "
      "--record -- -c 'import mine'";
  EXPECT_THAT(Shell(kScriptedTimes + "export PYTHONPATH=\"$PWD/src\"; " + gate),
              Exits(2, "an editable install"));
  EXPECT_THAT(Shell(kScriptedTimes + "export PYTHONPATH=src; " + gate), Exits(0, "pass: 8 same"));
}

TEST_F(RecordedSuite, ABaselineKeepsTheRecordingAndAFreshCloneRecordsItsCode) {
  WriteProgram("plan", Edited(kPlan, {"index", "random", "out 5", "out seed"}));
  Write(".gitignore", "binaries\n");
  Commit("first");
  ASSERT_THAT(Clgate("baseline save pipeline --record --processes 1 -- plan"), Exits(0));
  Commit("saved");
  const std::string check = "baseline check pipeline --record --processes 1 -- plan";
  EXPECT_THAT(Clgate(check), AllOf(Exits(0, "pass: 8 same"), Says("Against the kept suite")));
  EXPECT_THAT(Clgate(check + " other"), Exits(2, "was saved with other arguments"));
  Write("plan.cl", slow_kernels_);
  EXPECT_THAT(Shell("rm -r results/baselines/.kept"), Exits(0));
  EXPECT_THAT(Clgate(check), AllOf(Exits(1, "code from git"),
                                   Says("baseline save pipeline --record --filter all -- plan")));
  Write("plan.cl", wrong_kernels_);
  EXPECT_THAT(Clgate(check), AllOf(Exits(3, "broken: 1 broken"), Says("Against the kept suite")));
}

TEST_F(RecordedSuite, StoredFiguresJudgeTotalsAndNeverPassAnotherOutput) {
  const auto run = [&](const std::string& name, const std::string& plan,
                       const std::string& kernels) {
    WriteProgram("plan", plan, kernels);
    ASSERT_THAT(Clgate("run pipeline --record --processes 2 --out " + name),
                Exits(0, "total/device_time"));
  };
  run("a.json", kPlan, kKernels);
  run("b.json", std::string(kPlan) + "roundtrip t", kKernels);
  run("c.json", kPlan, wrong_kernels_);
  EXPECT_THAT(Shell("clgate compare a.json a.json"), Exits(0, "pass: 8 same"));
  EXPECT_THAT(Shell("clgate compare a.json b.json"), Exits(1, "2 larger, 1 undecided, 5 same"));
  EXPECT_THAT(Shell("clgate compare a.json c.json --undecided warn"),
              Exits(4, "not the base's to the last bit"));
}

TEST_F(RecordedSuite, JoinsTheHistoryAndTheReport) {
  WriteProgram("plan", kPlan);
  ASSERT_THAT(Clgate("check pipeline --record --save-if-missing --processes 1"), Exits(0));
  EXPECT_THAT(
      Read("build/report/history.csv"),
      AllOf(HasSubstr("total/device_time"), HasSubstr("total/peak_memory"), HasSubstr("12288")));
}

TEST_F(RecordedSuite, BisectFindsTheCommitThatAddedATransfer) {
  WriteProgram("plan", kPlan);
  Commit("good");
  Commit("idle");
  Write("plan", std::string(kPlan) + "roundtrip t");
  Commit("culprit");
  Commit("bad");
  EXPECT_THAT(Clgate("bisect good bad --suite pipeline --record | tail -n 2"),
              AllOf(Says("The first commit that slows total/bytes_"), Says(" culprit")));
}

TEST_F(RecordedSuite, AFolderIsASuiteAndMayBeEdited) {
  WriteProgram("plan", kPlan);
  ASSERT_THAT(Clgate("record pipeline --out r && cp -r r s"), Exits(0));
  EXPECT_THAT(Clgate("gate r s"), Exits(0, "pass: 8 same"));
  EXPECT_THAT(Shell("sed -i 's/.local.: .64./\"local\": 32/' s/scale.json; echo // SLOW | tee -a "
                    "s/programs/*/*.cl"),
              Exits(0));
  EXPECT_THAT(Clgate("gate r s"), Exits(1, "3 slower"));
  EXPECT_THAT(Clgate("gate r s --record"), Exits(2, "only a program can be recorded"));
  EXPECT_THAT(Shell("rm s/shift.json"), Exits(0));
  EXPECT_THAT(Clgate("gate r s"), Exits(3, "1 missing"));
}

}  // namespace
}  // namespace clgate::test
