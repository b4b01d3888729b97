#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

// The repository is origin/, and each check runs in a new clone of it.
class FreshClone : public TwoSides {
 protected:
  void InOrigin(const std::string& line) const {
    ASSERT_THAT(
        Shell(kScriptedTimes +
              "set -e; cd origin; git init -qb main; commit() { git add -A; git commit -qm a; };" +
              line),
        Exits(0));
  }

  Finished InAClone(const std::string& line, const std::string& clone_flags = "") const {
    return Shell(kScriptedTimes + "rm -rf clone; git clone -q " + clone_flags +
                 " \"file://$PWD/origin\" clone; cd clone;" + line);
  }

  void ExpectToGateTheFiles() const {
    EXPECT_THAT(InAClone(kCheck),
                AllOf(Exits(0, "Against the baseline's code from git"), Not(Says("unchecked"))));
    EXPECT_THAT(Shell(kScriptedTimes + "cd clone; echo '// SLOW' >> suite/k.cl;" + kCheck),
                Exits(1, "Against the kept suite"));
    EXPECT_THAT(InAClone("sed -i 's/2 \\*/3 */' suite/k.cl; git commit -qam wrong;" + kCheck),
                Exits(3, "wrong result"));
    EXPECT_EQ(Shell("cd clone; git status --porcelain; git worktree list | wc -l").output, "1\n");
  }

  static inline const std::string kSave = " clgate baseline save suite --processes 1 ";
  static inline const std::string kCheck = " clgate baseline check suite --processes 1 ";
  static inline const std::string kBuild = " --build 'cp \"$DOUBLES/plain-benchmark\" suite' ";
};

TEST_F(FreshClone, GatesFilesThatWereCommittedWithTheirBaseline) {
  WriteSide("origin/suite");
  InOrigin("echo a > notes; commit; echo '// edited' >> suite/k.cl;" + kSave +
           "; echo b > notes; commit");
  ExpectToGateTheFiles();
  EXPECT_THAT(
      InAClone(kCheck),
      AllOf(Says("The baseline is results/baselines/"), Says(", saved on 20"),
            Says("at commit " + Shell("git -C origin rev-parse HEAD^").output.substr(0, 10) +
                 " with edits")));
}

TEST_F(FreshClone, FindsTheCodeAfterASquashAndAPartialSave) {
  WriteSide("origin/suite", R"({"axes": {"n": [100, 200]}})");
  InOrigin(
      "commit; git checkout -qb topic; echo '// edited' >> suite/k.cl; commit;" + kSave +
      "; commit; git checkout -q main; git merge -q --squash topic; commit; git branch -qD topic;"
      "echo '// SLOW' >> suite/k.cl; rm -r results/baselines/.kept;" +
      kSave + "--filter 200; commit");
  EXPECT_THAT(InAClone(kCheck + "--json ../v.json"), Exits(1));
  EXPECT_THAT(Statuses(), ElementsAre(Pair("w/n:100", "slower"), Pair("w/n:200", "same")));
  // Two builds share the allowance of two cases, and not that of one.
  EXPECT_EQ(Judged("w/n:100")["rounds"], 9);
}

TEST_F(FreshClone, SaysWhyGitCannotGiveTheCode) {
  WriteSide("origin/suite");
  InOrigin("commit;" + kSave + "; commit; sed -i 's/2 \\*/3 */' suite/k.cl; commit");
  EXPECT_THAT(InAClone(kCheck, "--depth 1"),
              AllOf(Exits(4, "this clone is shallow"), Says("fetch-depth: 0")));
  InOrigin("echo '// gone' >> suite/k.cl;" + kSave + "; git checkout -q suite; commit");
  EXPECT_THAT(InAClone(kCheck),
              AllOf(Says("this check is not live"), Says("no commit has its workload files")));
}

TEST_F(FreshClone, BuildsAProgramFromItsCommitAndItsEdits) {
  Write("origin/.gitignore", "suite\n");
  Write("origin/times", "a 300\n");
  Write("origin/build.sh", "cp \"$DOUBLES/plain-benchmark\" suite\n");
  const std::string check = "clgate baseline check ./suite --processes 1 ";
  InOrigin(
      "git add times .gitignore; git commit -qm a; echo 'a 100' > times; sh build.sh;"
      "clgate baseline save ./suite --processes 1; echo later > notes; commit; echo 'a 110' > "
      "times; commit");
  EXPECT_THAT(InAClone("sh build.sh;" + check), AllOf(Exits(1, "not live"), Says("Give --build")));
  EXPECT_THAT(InAClone(check + "--build 'sh build.sh'"),
              AllOf(Exits(1, "code from git"), Says("+10.0%")));
  // The kept copy has its own `times`, though the checkout that it ran in is gone.
  EXPECT_THAT(Shell("cd clone;" + check),
              AllOf(Exits(1, "Against the kept suite"), Not(Says("stored figures"))));
}

TEST_F(FreshClone, DoesNotTakeOtherCodeForThatOfAProgram) {
  Write("origin/.gitignore", "suite\n");
  Write("origin/times", "a 300\n");
  InOrigin(
      "commit; echo 'a 100' > times; cp \"$DOUBLES/plain-benchmark\" suite;"
      "clgate baseline save ./suite --processes 1; echo 'a 110' > times; commit");
  EXPECT_THAT(InAClone("clgate baseline check ./suite --processes 1" + kBuild),
              Exits(1, "an edit to times that was never committed"));
}

TEST_F(FreshClone, GatesABaselineThatNamesOnlyItsCommit) {
  const std::string forget =
      R"(; sed -i '/"origins"/d; s/\("libraries".*\),$/\1/' results/baselines/*.json; commit)";
  WriteSide("origin/suite");
  InOrigin("commit;" + kSave + forget);
  ExpectToGateTheFiles();
  InOrigin("sleep 1; echo '// edited' >> suite/k.cl;" + kSave + "; echo '// SLOW' >> suite/k.cl" +
           forget);
  EXPECT_THAT(InAClone(kCheck),
              AllOf(Exits(1, "That cannot be confirmed"), Says("by the stored figures")));
}

TEST_F(FreshClone, AGeneratedInputThatTheBaseLacksIsNamed) {
  WriteSide("origin/suite", "{}", "#include \"made.h\"\n" + std::string(kTwice));
  Write("origin/.gitignore", "made.*\n");
  InOrigin("commit; touch suite/made.h; echo >> suite/k.cl");
  const std::string gate = kScriptedTimes + "cd origin; clgate gate --base-rev HEAD --suite suite ";
  EXPECT_THAT(Shell(gate), AllOf(Exits(2, "lacks suite/made.h"), Says("--build")));
  EXPECT_THAT(Shell(gate + "--build 'touch suite/made.h'"), Exits(0, "1 same"));
  WriteSide("origin/suite", R"({"sources": ["made.h", "k.cl"]})");
  InOrigin("commit; echo >> suite/k.cl");
  EXPECT_THAT(Shell(gate), AllOf(Exits(2, "no file made.h"), Says("--build")));
}

}  // namespace
}  // namespace clgate::test
