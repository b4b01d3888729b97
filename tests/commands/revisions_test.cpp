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
  EXPECT_THAT(Shell("clgate gate --base-rev first --suite nope.json"),
              Exits(2, "nope.json is no workload file or folder at"));
}

TEST_F(Revisions, TheWorkingTreeIsGatedWithItsUncommittedEdits) {
  Commit("first", "a 100");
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

}  // namespace
}  // namespace clgate::test
