#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

// A project whose "build" fails where a commit holds a file named `unbuildable`.
class Revisions : public Sandbox {
 protected:
  void Commit(const std::string& subject, const std::string& times, bool builds = true) const {
    Write("times", times);
    Write(".gitignore", "suite\nv.json\n");
    ASSERT_THAT(
        Shell(std::string(builds ? "rm -f" : "touch") +
              " unbuildable; git init -q . && git add -A && git commit -q --allow-empty -m " +
              subject + " && git tag " + subject),
        Exits(0));
  }

  Finished Run(const std::string& words) const {
    Finished run = Shell("clgate " + words +
                         " --suite ./suite --build "
                         "'test ! -e unbuildable && cp \"$DOUBLES/plain-benchmark\" suite'");
    EXPECT_EQ(Shell("git worktree list | wc -l").output, "1\n");
    return run;
  }
};

TEST_F(Revisions, AWorkloadFileThatTheBaseLacksIsNamed) {
  Commit("first", "a 100");
  Commit("second", "a 100");
  EXPECT_THAT(Shell("clgate gate --base-rev first --suite nope.json"),
              Exits(2, "nope.json is no workload file or folder at"));
}

TEST_F(Revisions, TheWorkingTreeIsGatedWithItsUncommittedEdits) {
  Commit("first", "a 100");
  EXPECT_THAT(Run("gate --base-rev HEAD"), Exits(2, "gated against itself"));
  Write("times", "a 100\n");
  EXPECT_THAT(Run("gate --base-rev HEAD"), Exits(0));
  Write("times", "a 130");
  EXPECT_THAT(Run("gate --base-rev HEAD"), Exits(1, "+30.0%"));
  EXPECT_EQ(Read("times"), "a 130");
  EXPECT_THAT(Run("gate --base-rev nowhere"), Exits(2, "'nowhere' names no commit"));
}

TEST_F(Revisions, AnAcceptanceExpiresOnceTheBaseHasIt) {
  Commit("first", "a 100");
  Write("clgate.json", R"({"accept": [{"case": "a", "slower": "40%"}]})");
  Commit("accepted", "a 130");
  EXPECT_THAT(Run("gate --base-rev first"), Exits(0, "1 accepted"));
  Write("times", "a 169");
  EXPECT_THAT(Run("gate --base-rev accepted"), Exits(1));
}

TEST_F(Revisions, ABaseThatDoesNotBuildIsBroken) {
  Commit("first", "a 100", /*builds=*/false);
  Commit("second", "a 100");
  EXPECT_THAT(Run("gate --base-rev first"), Exits(3, "does not build"));
}

TEST_F(Revisions, BisectFindsTheCommitPastOnesThatDoNotBuild) {
  Commit("good", "a 100\nb 100");
  Commit("harmless", "a 100\nb 100");
  Commit("culprit", "a 100\nb 150");
  Commit("unbuildable", "a 100\nb 150", /*builds=*/false);
  Commit("later", "a 100\nb 150");
  Commit("unbuildable-too", "a 100\nb 150", /*builds=*/false);
  Commit("bad", "a 100\nb 150");
  const std::string culprit = Shell("git rev-parse culprit").output.substr(0, 40);
  EXPECT_THAT(Run("bisect good bad"),
              AllOf(Exits(0, "The first commit that slows b is " + culprit), Says("skip: ")));
}

TEST_F(Revisions, BisectSetsItsLimitsFromTheSlowdown) {
  Commit("good", "a 1000");
  Commit("culprit", "a 1045");
  Commit("later", "a 1049");
  Commit("bad", "a 1052");
  EXPECT_THAT(Run("bisect good bad"),
              Exits(0, "slows a is " + Shell("git rev-parse culprit").output.substr(0, 40)));
}

TEST_F(Revisions, BisectBlamesNoCommitThatItsParentDoesNotConfirm) {
  Commit("good", "a 1000");
  Commit("nearly-half", "a 1190");
  Commit("a-little", "a 1205");
  Commit("bad", "a 1440");
  EXPECT_THAT(Run("bisect good bad"), Exits(4, "its parent does not confirm"));
}

TEST_F(Revisions, BisectFindsTheCommitThatMadeAnOutputWrong) {
  Write("suite.sh", "#!/bin/sh\nTOY_FAULT=$(cat times) exec $TOY \"$@\"\n");
  Shell("chmod +x suite.sh");
  for (const std::string subject : {"good", "harmless"}) Commit(subject, "");
  for (const std::string subject : {"culprit", "later", "bad"}) Commit(subject, "wrong");
  EXPECT_THAT(Shell("clgate bisect good bad --suite ./suite.sh --build true"),
              AllOf(Exits(0, "The first commit that breaks"),
                    Says(" is " + Shell("git rev-parse culprit").output.substr(0, 40))));
  EXPECT_THAT(Shell("clgate bisect culprit bad --suite ./suite.sh --build true"),
              Exits(3, "Cannot decide"));
}

TEST_F(Revisions, BisectSaysWhenItCannotDecide) {
  Commit("good", "a 100");
  Commit("harmless", "a 100");
  Commit("hidden", "a 150", /*builds=*/false);
  Commit("bad", "a 150");
  EXPECT_THAT(Run("bisect good bad"), Exits(4, "Cannot decide: commits that could not be judged"));
  EXPECT_THAT(Run("bisect good harmless"),
              Exits(4, "Cannot decide: no case is shown to be slower"));
  EXPECT_THAT(Run("bisect bad good"), Exits(2, "must be an ancestor"));
}

// Git gives a hook the paths of the user's index and repository.
TEST_F(Revisions, AHookLeavesTheUsersCommitAsItWas) {
  Commit("good", "a 100");
  Commit("bad", "a 150");
  Write("build.sh",
        "! env | grep -E \"^($(git rev-parse --local-env-vars | grep -v '^GIT_CONFIG_' | "
        "paste -sd'|'))=\" && cp \"$DOUBLES/plain-benchmark\" suite");
  Commit("script", "a 150");
  Write(".git/hooks/pre-commit",
        "#!/bin/sh -e\nclgate gate --base-rev script --suite ./suite --build 'sh build.sh'\n"
        "clgate bisect good bad --suite ./suite --build 'cp \"$DOUBLES/plain-benchmark\" suite'\n");
  ASSERT_THAT(Shell("chmod +x .git/hooks/pre-commit; git worktree add -q ../linked"), Exits(0));
  for (const std::string checkout : {".", "../linked"}) {
    EXPECT_THAT(Shell("set -e; cd " + checkout +
                      "; echo one > feature; git add feature; git commit -qm feature;"
                      "echo two > feature; git commit -qam edit"),
                Exits(0, "The first commit that slows a"));
    EXPECT_EQ(Shell("cd " + checkout + "; git show HEAD:feature; git status --porcelain").output,
              "two\n");
  }
}

class Submodules : public Revisions {
 protected:
  // The times are in a submodule of a submodule.
  void CommitTimes(const std::string& subject, const std::string& times) const {
    Write("outer/inner/times", times);
    ASSERT_THAT(Shell("set -e; echo suite > .gitignore; ln -sf outer/inner/times times;"
                      "for folder in outer/inner outer .; do (cd $folder; git init -q;"
                      "git add -A; git commit -q --allow-empty -m " +
                      subject + "; git tag " + subject + "); done"),
                Exits(0));
  }
};

TEST_F(Submodules, AreInTheBaseAndInEachStepOfABisection) {
  for (const std::string subject : {"good", "harmless"}) CommitTimes(subject, "a 100");
  for (const std::string subject : {"culprit", "later", "bad"}) CommitTimes(subject, "a 150");
  EXPECT_THAT(Run("gate --base-rev good"), Exits(1, "+50.0%"));
  EXPECT_THAT(Run("bisect good bad"),
              Exits(0, "slows a is " + Shell("git rev-parse culprit").output.substr(0, 40)));
}

TEST_F(Submodules, AreInTheBaseOfAnotherUsersCheckout) {
  CommitTimes("first", "a 100");
  CommitTimes("second", "a 150");
  EXPECT_THAT(
      Shell("GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_PARAMETERS=\"'safe.directory=*'\" "
            "clgate gate --base-rev first --suite ./suite "
            "--build 'cp \"$DOUBLES/plain-benchmark\" suite'"),
      Exits(1, "+50.0%"));
}

TEST_F(Submodules, OneThatCannotBeHadIsNamed) {
  CommitTimes("first", "a 100");
  ASSERT_THAT(Shell("rm -rf outer times"), Exits(0));
  EXPECT_THAT(Run("gate --base-rev first"), Exits(2, "the submodule outer is needed"));
}

// The times are in the submodule "library" of "project", and its last commit slows them.
class ClonedSubmodules : public Sandbox {
 protected:
  void SetUp() override {
    Write("config",
          "[protocol.file]\nallow = always\n"
          "[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n");
    ASSERT_THAT(
        WithRemotes(
            "commit() (cd $1; git init -q; git add -A; git commit -qm $2; git tag $2);"
            "mkdir library media project; echo 'a 100' >library/times; touch media/film;"
            "commit library old; commit media old; cd project; git init -q;"
            "git submodule add \"file://$top/library\"; git submodule add \"file://$top/media\" "
            "extras/media; ln -s library/times; echo suite >.gitignore; commit . old;"
            "echo 'a 150' >../library/times; commit ../library new; git -C library pull; commit . "
            "new"),
        Exits(0));
  }

  Finished WithRemotes(const std::string& line) const {
    return Shell("set -e; top=$PWD; export GIT_CONFIG_GLOBAL=\"$top/config\";" + line);
  }

  // Runs `setup` in a clone of the project, and then clgate. The build runs `check` first.
  Finished InClone(const std::string& setup, const std::string& check = "true",
                   const std::string& words = "gate --base-rev old") const {
    return WithRemotes("git clone -q project clone; cd clone;" + setup + "; clgate " + words +
                       " --suite ./suite --build '" + check +
                       " && cp \"$DOUBLES/plain-benchmark\" suite'");
  }
};

TEST_F(ClonedSubmodules, APartialOneFetchesTheFilesOfTheBaseAndStaysAsItWas) {
  EXPECT_THAT(InClone("git submodule update --init --filter=blob:none",
                      "git -C library describe --tags --dirty"),
              AllOf(Exits(1, "+50.0%"), ::testing::Field(&Finished::errors, HasSubstr("\nold\n"))));
  EXPECT_EQ(Shell("cd clone; git status --porcelain; cat times").output, "a 150\n");
}

TEST_F(ClonedSubmodules, APartialOneThatCannotFetchIsNamed) {
  EXPECT_THAT(InClone("git submodule update --init --filter=blob:none; rm -rf ../library"),
              Exits(2, "the submodule library is needed"));
}

TEST_F(ClonedSubmodules, AShallowOneGivesACommitThatIsOnNoBranch) {
  EXPECT_THAT(InClone("git submodule update --init --depth 1;"
                      "git -C library fetch --depth 1 origin $(git rev-parse old:library);"
                      "rm -rf ../library",
                      "git -C library log"),
              Exits(1, "+50.0%"));
}

TEST_F(ClonedSubmodules, AShallowOneThatLacksTheCommitIsFetched) {
  EXPECT_THAT(InClone("git submodule update --init --depth 1"), Exits(1, "+50.0%"));
}

TEST_F(ClonedSubmodules, OneOutsideASparseCheckoutIsNotFetchedInAnyStepOfABisection) {
  EXPECT_THAT(InClone("git sparse-checkout set --skip-checks library;"
                      "git submodule update --init library; rm -rf ../media;"
                      "git commit --allow-empty -m later",
                      "test ! -e extras/media", "bisect old HEAD"),
              Exits(0, "slows a is " + Shell("git -C project rev-parse new").output.substr(0, 40)));
}

}  // namespace
}  // namespace clgate::test
