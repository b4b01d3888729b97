#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

// Runs each command that a verdict prints, as it is printed. The case "w/n:100" is slower.
class Advice : public TwoSides {
 protected:
  Finished Timed(const std::string& line) const { return Shell(kScriptedTimes + line); }
  std::string Printed(const char* key) const { return Judged("w/n:100").at(key); }

  void SaveAndSlowDown(const std::string& save) const {
    WriteSide("my kernels");
    ASSERT_THAT(Timed(save), Exits(0));
    WriteSide("my kernels", "{}", std::string(kTwice) + "// SLOW");
  }

  Finished WithEntryAccepted(const std::string& line) const {
    const std::string advice = Printed("accept");
    Write("clgate.json", R"({"accept": [)" + advice.substr(4, advice.rfind('}') - 3) + "]}");
    return Timed(line);
  }
};

TEST_F(Advice, OfABaselineCheckRerunsSavesAndAdds) {
  const std::string words = " 'my kernels' --baselines 'b s' --machine m --processes 1";
  SaveAndSlowDown("clgate baseline save" + words);
  Shell("sed -i 's/\\[100\\]/[100,200]/' 'my kernels/w.json'");
  EXPECT_THAT(Timed("clgate baseline check --json v.json" + words), Exits(1, "1 slower, 1 added"));
  EXPECT_THAT(Timed(Printed("rerun")), Exits(1, "regression: 1 slower;"));
  EXPECT_THAT(Timed(Printed("accept")), Exits(0, "Saved the baseline"));
  const nlohmann::json notes = ReadJson("v.json")["notes"];
  for (const std::string note : notes) {
    if (note.starts_with("Added cases")) Timed(note.substr(note.find("clgate")));
  }
  EXPECT_THAT(Timed("clgate baseline check" + words), Exits(0, "pass: 2 same"));
}

TEST_F(Advice, OfCheckRerunsAndSaves) {
  const std::string check =
      "clgate check 'my kernels' --processes 1 --save-if-missing --json v.json";
  SaveAndSlowDown(check);
  EXPECT_THAT(Timed(check), Exits(1));
  EXPECT_THAT(Timed(Printed("rerun")), Exits(1, "regression: 1 slower;"));
  EXPECT_THAT(Timed(Printed("accept") + " && " + check), Exits(0, "pass: 1 same"));
}

TEST_F(Advice, OfARevisionAndOfMergedShardsRerunsAndAccepts) {
  SaveAndSlowDown("git init -q && git add . && git commit -qm a");
  const std::string gate = "clgate gate --base-rev HEAD --suite 'my kernels'";
  EXPECT_THAT(Timed("for i in 1 2; do " + gate +
                    " --shard $i/2 --json .git/$i.json; done;"
                    "clgate merge .git/?.json --json v.json"),
              Exits(1));
  EXPECT_THAT(Timed(Printed("rerun")), Exits(1, "regression: 1 slower;"));
  EXPECT_THAT(WithEntryAccepted(gate), Exits(0, "1 accepted"));
}

TEST_F(Advice, OfStoredResultsRunsTheCaseAndAccepts) {
  const std::string run = "clgate run 'my kernels' --processes 2 --out ";
  SaveAndSlowDown(run + "a.json");
  EXPECT_THAT(Timed(run + "b.json; clgate compare a.json b.json --json v.json"), Exits(1));
  EXPECT_THAT(Timed(Printed("rerun") + " --benchmark_dry_run"), Exits(0, "1 measured"));
  EXPECT_THAT(WithEntryAccepted("clgate compare a.json b.json"), Exits(0, "1 accepted"));
}

using BrokenCase = TwoSides;

TEST_F(BrokenCase, BlocksNoBaselineWhenThatIsAllowedAndPassesNothing) {
  WriteWorkload(R"({"axes": {"n": [100, 200]}})",
                Kernel("if (i < 150) out[min(i, n - 1)] = 2 * in[min(i, n - 1)];"));
  const auto run = [&](const std::string& words) {
    return Shell(kScriptedTimes + "clgate baseline " + words + " w.json --processes 1");
  };
  EXPECT_THAT(run("save"), Exits(3, "--allow-broken saves the other cases"));
  EXPECT_THAT(run("save --allow-broken --filter 200"), Exits(3, "no baseline was saved"));
  EXPECT_THAT(run("save --allow-broken"), Exits(0, "w/n:200 is saved as broken"));
  EXPECT_THAT(run("save --allow-broken --filter 200"), Exits(0, "Saved"));
  for (const std::string flag : {"", " --stored"}) {
    EXPECT_THAT(run("check" + flag), AllOf(Exits(0, "1 same, 1 skipped"),
                                           Says("not judged until they are saved again")));
    EXPECT_THAT(run("check --filter 200" + flag), Exits(3, "Nothing was compared"));
  }
  Write("k.cl", kTwice);
  EXPECT_THAT(run("check"), Exits(0, "and runs now"));
  EXPECT_THAT(run("save --filter 200"), Exits(0));
  EXPECT_THAT(run("check"), Exits(0, "pass: 2 same"));
}

}  // namespace
}  // namespace clgate::test
