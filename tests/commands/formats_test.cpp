// tests/data/formats/N holds files as version N of each format stored them. They are never edited:
// a later clgate must open them as they are.

#include "store/redaction.hpp"
#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class Version1 : public Sandbox {
 protected:
  Finished InACopy(const std::string& line) const {
    return Shell("cp -r '" SOURCE_FOLDER "/tests/data/formats/1/.' . && " + line);
  }
};

TEST_F(Version1, ResultsAndConfig) {
  EXPECT_THAT(InACopy("clgate compare result.json result.json --json v.json"),
              Exits(0, "Threshold 9000%"));
  EXPECT_THAT(Statuses(), ElementsAre(Pair("twice/n:100/wg:64", "same"),
                                      Pair("twice/n:100/wg:65536", "skipped")));
  EXPECT_EQ(Judged("twice/n:100/wg:64")["checked"], true);
  EXPECT_THAT(Shell("clgate compare repetitions.json repetitions.json"),
              Exits(4, "by repetitions"));
}

TEST_F(Version1, AVerdict) {
  EXPECT_THAT(InACopy("clgate merge verdict.json --json v.json"), Exits(0, "1 same, 1 skipped"));
  const nlohmann::json stored = ReadJson("verdict.json")["cases"][0];
  for (const auto& [key, value] : stored.items())
    EXPECT_EQ(Judged(stored["name"])[key], value) << key;
}

TEST_F(Version1, AHistory) {
  EXPECT_THAT(
      InACopy("clgate report --history history --out r.html --csv /dev/stdout"),
      AllOf(
          Exits(0, R"("m","twice/n:100/wg:64",2026-01-01T00:00:00Z,"first",false)"),
          Says(R"("Suite","fib/10",2026-01-02T00:00:00Z,"second",false,"",measured,1500,,,"ns")")));
  EXPECT_THAT(Shell("clgate history import data.js --history history"), Exits(0, "Added 0 runs"));
}

// Another checkout ignores .kept, so here it has another name.
TEST_F(Version1, AWorkloadFileWithItsBaselineAndKeptSuite) {
  EXPECT_THAT(InACopy("mv baselines/kept baselines/.kept; clgate baseline check twice.json "
                      "--baselines baselines "
                      "--machine m --allow-other-device --processes 2 --json v.json"),
              Exits(0, "Against the kept suite"));
  EXPECT_EQ(Judged("twice/n:100/wg:64")["checked"], true);
}

TEST_F(Version1, ARecordingReplaysAndCanBeReplaced) {
  EXPECT_THAT(InACopy("cd recorded; " + kScriptedTimes + "clgate gate recording recording"),
              Exits(0, "7 same"));
  EXPECT_THAT(Shell("cd recorded; clgate record pipeline --out recording"), Exits(0));
}

// It holds the program's arguments and the driver's settings in full.
TEST_F(Version1, ABaselineOfARecordedProgram) {
  const std::string check =
      "cd recorded; POCL_WORK_GROUP_METHOD=loopvec clgate baseline check pipeline --record "
      "--baselines baselines "
      "--machine m --allow-other-device --threshold 90000% --undecided warn --processes 2 -- plan";
  EXPECT_THAT(InACopy("mv recorded/baselines/kept recorded/baselines/.kept; " + check),
              AllOf(Exits(4, "Against the kept suite"), Says("logged no downloads"),
                    Not(Says("settings changed"))));
  Write("recorded/clgate.json",
        R"({"accept": [{"case": "total/result", "changed": true}],
    "rules": [{"case": "total/w.*", "ignore": true}]})");
  EXPECT_THAT(Shell(check), Exits(0, "Identical on both sides"));
  std::string stored = check;
  EXPECT_THAT(Shell(stored.insert(stored.find("--record"), "--stored ")),
              AllOf(Exits(0), Not(Says("to the last bit"))));
  EXPECT_THAT(Shell(check + " more"), Exits(2, R"(They were ["plan"])"));
}

TEST_F(Version1, AHistoryWithTheDriversSettingsAndATuningResult) {
  ASSERT_THAT(InACopy("cd recorded; clgate report tuning.json --history history --out r.html"),
              Exits(0));
  EXPECT_THAT(
      Read("recorded/r.html"),
      AllOf(HasSubstr("POCL_WORK_GROUP_METHOD=" + DigestOf("loopvec")), HasSubstr("scale/wg:16")));
}

// Results with this workload's fingerprint can be compared with what it measures today.
TEST_F(Version1, AFingerprint) {
  ASSERT_THAT(
      InACopy("clgate run twice.json --processes 1 --out today.json -- --benchmark_dry_run"),
      Exits(0));
  EXPECT_EQ(ReadJson("today.json")["benchmarks"][0]["fingerprint"],
            ReadJson("result.json")["benchmarks"][0]["fingerprint"]);
}

}  // namespace
}  // namespace clgate::test
