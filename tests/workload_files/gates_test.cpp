#include "tests/workload_files/workload_sandbox.hpp"

namespace clgate::test {
namespace {

// The wide threshold leaves these tests to judge outputs, and not times.
class FileGate : public WorkloadSandbox {
 protected:
  void WriteAgainstBase() const {
    WriteWorkload(
        R"({"include": "../inc", "check": {"expect": null, "against": "base", "buffers": "out"}})",
        "#include \"factor.h\"\nkernel void twice(global float* in, global float* out, int n) {"
        " int i = get_global_id(0); if (i < n) out[i] = FACTOR * in[i]; }");
    Shell("mkdir suite && mv w.json k.cl suite");
    Write("inc/factor.h", "#define FACTOR 2");
    Write("clgate.json", R"({"threshold": "900%"})");
  }
};

TEST_F(FileGate, ChecksAnEditedHeaderAgainstTheKeptOne) {
  WriteAgainstBase();
  for (const std::string suite : {"suite/w.json", ".", "clgate-bench -- --workload suite"}) {
    Write("inc/factor.h", "#define FACTOR 2");
    ASSERT_THAT(Shell("clgate baseline save --processes 1 " + suite), Exits(0, "unchecked"));
    EXPECT_THAT(Shell("clgate baseline check --json v.json " + suite), Exits(0, "the same code"))
        << suite;
    EXPECT_EQ(Judged("w/n:100")["checked"], true);
    Write("inc/factor.h", "#define FACTOR 3");
    EXPECT_THAT(Shell("clgate baseline check " + suite), Exits(3, "out[0] is 3, expected 2"))
        << suite;
  }
}

TEST_F(FileGate, KeepsFilesNamedByAbsolutePathsAndSurvivesAMove) {
  WriteAgainstBase();
  ASSERT_THAT(Shell("sed -i \"s|../inc|$PWD/inc|\" suite/w.json && git init -q && mkdir a && mv "
                    "suite clgate.json "
                    "a && cd a && clgate baseline save --processes 1 suite"),
              Exits(0));
  Write("inc/factor.h", "#define FACTOR 3");
  EXPECT_THAT(Shell("mv a b && cd b && clgate baseline check suite"),
              Exits(3, "out[0] is 3, expected 2"));
}

TEST_F(FileGate, KeepsNoFileFromOutsideTheProjectAndNoticesItsEdits) {
  WriteAgainstBase();
  ASSERT_THAT(Shell(kScriptedTimes + "cd suite && clgate baseline save --processes 1 w.json"),
              Exits(0));
  EXPECT_THAT(Shell("grep -r 'define FACTOR' suite"), Exits(1));
  const std::string check =
      kScriptedTimes + "cd suite && clgate baseline check --processes 1 w.json";
  EXPECT_THAT(Shell(check), Exits(0, "1 same"));
  Write("inc/factor.h", "#define FACTOR 3");
  EXPECT_THAT(Shell(check), Exits(4, "one outside the project has changed"));
}

TEST_F(FileGate, GatesARevisionWithNoBuildAndCanAcceptANewOutput) {
  WriteAgainstBase();
  ASSERT_THAT(Shell("git init -q && git add . && git -c user.name=a -c user.email=a@example.com "
                    "commit -qm a"),
              Exits(0));
  Write("inc/factor.h", "#define FACTOR 3");
  const std::string gate = "clgate gate --base-rev HEAD --suite suite/w.json";
  EXPECT_THAT(Shell(gate), AllOf(Exits(3, "out[0] is 3, expected 2"), Says("are the base's")));
  Write("clgate.json", R"({"threshold": "900%", "accept": [{"case": "w/.*", "changed": true}]})");
  EXPECT_THAT(Shell(gate), Exits(0, "1 of the cases is unchecked"));
  EXPECT_THAT(Shell("clgate gate --base-rev HEAD --suite clgate-bench"), Exits(2, "needs --build"));
}

TEST_F(FileGate, DoesNotPassAnOutputThatHasLostItsBase) {
  WriteAgainstBase();
  ASSERT_THAT(Shell("clgate baseline save --processes 1 suite && rm -r results/baselines/.kept"),
              Exits(0));
  const std::string check =
      "clgate baseline check --processes 1 --threshold 99999% suite --json v.json";
  EXPECT_THAT(Shell(check), Exits(0, "this check is not live"));
  EXPECT_EQ(Judged("w/n:100")["checked"], true) << "by the hash of its output";
  Write("inc/factor.h", "#define FACTOR 3");
  for (const char* flags : {"", " --stored", " --undecided warn"})
    EXPECT_THAT(Shell(check + flags), Exits(4, "its output is not the base's")) << flags;
  ASSERT_THAT(Shell("sed -i 's/\"output_hash\"/\"unknown\"/' results/baselines/*.json"), Exits(0));
  EXPECT_THAT(Shell(check), Exits(4, "no base to check its output against"));
  EXPECT_THAT(Shell("clgate merge v.json --undecided warn"), Exits(4));
}

TEST_F(FileGate, StaysLiveAfterAPartialSaveInAMovedCheckout) {
  WriteWorkload(R"({"axes": {"n": [100, 200]}})");
  EXPECT_THAT(
      Shell("mkdir a && mv w.json k.cl a && cd a && clgate baseline save --processes 1 w.json && "
            "cd .. && mv a b && cd b && clgate baseline save --processes 1 --filter 200 w.json && "
            "clgate baseline check --threshold 900% w.json"),
      Exits(0, "Against the kept suite"));
}

TEST_F(FileGate, RefusesARevisionThatWouldReadTheWorkingTree) {
  WriteAgainstBase();
  EXPECT_THAT(Shell("sed -i \"s|../inc|$PWD/inc|\" suite/w.json && git init -q && git add . && "
                    "git -c user.name=a -c user.email=a@example.com commit -qm a && "
                    "echo >> inc/factor.h && clgate gate --base-rev HEAD --suite suite"),
              Exits(2, "factor.h from the working tree"));
}

TEST_F(FileGate, FailsADroppedCheckAndChangedInputs) {
  WriteAgainstBase();
  EXPECT_THAT(Shell("sed 's/i + 1/i + 2/' suite/w.json > suite/x.json && clgate gate suite/w.json "
                    "suite/x.json"),
              Exits(3, "1 changed"));
  auto file = ReadJson("suite/w.json");
  file.erase("check");
  Write("suite/x.json", file.dump());
  EXPECT_THAT(Shell("clgate gate suite/w.json suite/x.json"), Exits(3, "no longer checked"));
}

TEST_F(FileGate, ReportsAMistakeAsBadInput) {
  WriteWorkload(R"({"bytes": "m"})");
  EXPECT_THAT(Shell("clgate run w.json --out r.json"), Exits(2, "w.json: bytes: unknown name 'm'"));
}

TEST_F(FileGate, FindsTheSameWorkInAFixtureAndItsFile) {
  EXPECT_THAT(Shell("clgate gate square '" SOURCE_FOLDER
                    "/examples/square' --threshold 900% --filter 262144"),
              Exits(0, "1 same"));
}

// A command that ends in "# exits N" must do so, and every other must succeed.
}  // namespace
}  // namespace clgate::test
