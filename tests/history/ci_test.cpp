// The scripts that the workflows and the action call, on local repositories.

#include "tests/history/history_sandbox.hpp"

namespace clgate::test {
namespace {

class CiScripts : public HistorySandbox {
 protected:
  Finished Job(const std::string& line) const {
    return Shell("export CLGATE=clgate GITHUB_STEP_SUMMARY=\"$PWD/summary.md\";" + line);
  }

  // The branch slows c. Meanwhile main speeds up a, which is not the branch's fault.
  void OpenPullRequest() const {
    Write("times", "a 100\nb 100\nc 100\nd 100\n");
    ASSERT_THAT(
        Shell("set -e; git init -qb main; git add times; git commit -qm start; git branch topic;"
              "sed -i 's/a 100/a 50/' times; git commit -qam quicker; git checkout -q topic;"
              "sed -i 's/c 100/c 200/' times; git commit -qam slower"),
        Exits(0));
  }

  Finished Gate(const std::string& inputs) const {
    return Job(
        "env DEVICE=cpu BASE=main SUITE=./suite BUILD='cp \"$DOUBLES/plain-benchmark\" suite' " +
        inputs + " \"$SCRIPTS/ci/gate\"");
  }
};

TEST_F(CiScripts, GateAgainstTheMergeBaseAndWriteTheSummary) {
  OpenPullRequest();
  EXPECT_THAT(Gate(""), Exits(1, "1 slower, 3 same"));
  EXPECT_THAT(Read("summary.md"), HasSubstr("+100.0%"));
}

TEST_F(CiScripts, RefuseAnUnnamedDeviceAForkAndTextAsCode) {
  OpenPullRequest();
  EXPECT_THAT(Gate("DEVICE="), Exits(2, "name the device"));
  EXPECT_THAT(Gate("FROM_FORK=true RUNNER_ENVIRONMENT=self-hosted"), Exits(2, "from a fork"));
  EXPECT_FALSE(Exists("suite"));
  EXPECT_THAT(Gate("'BASE=$(touch ran)'"), Exits(2, "no branch or revision"));
  EXPECT_FALSE(Exists("ran"));
  EXPECT_THAT(Gate("BUILD= SUITE=kernels"), Exits(2, "kernels is no workload file or folder at"));
  EXPECT_THAT(Gate("FROM_FORK=true RUNNER_ENVIRONMENT=github-hosted"), Exits(1));
}

TEST_F(CiScripts, RecordAProgramWithItsArguments) {
  OpenPullRequest();
  const std::string inputs =
      "OPENCL_LAYERS=\"$DOUBLES/libtimer-layer.so\" RECORD=true BUILD='cp \"$DOUBLES/features\" "
      "suite' THRESHOLD=200% ";
  EXPECT_THAT(Gate(inputs + R"(PREPARE='touch ready' ARGUMENTS='twice "offset" $(touch ran) ;')"),
              Exits(0, "total/work_time"));
  EXPECT_TRUE(Exists("ready"));
  EXPECT_FALSE(Exists("ran"));
  EXPECT_THAT(Gate(inputs + "ARGUMENTS='\"twice'"), Exits(2, "is not closed"));
}

// With a stand-in for clgate, which notes its words and what a build would inherit.
TEST_F(CiScripts, PassEachMachineAsOneWord) {
  Write("noting", "#!/bin/sh\nprintf '<%s>' \"$@\" \"$ON$SPREAD\" >words");
  Write("machines", "ssh -p 22 'a board'\r\n\n  srun $(touch ran) * \\n\n");
  ASSERT_THAT(Shell("git init -q; chmod +x noting"), Exits(0));
  ASSERT_THAT(Gate("CLGATE=./noting SPREAD=4 ON=\"$(cat machines)\""), Exits(0));
  EXPECT_THAT(
      Read("words"),
      AllOf(HasSubstr(".md><--on=ssh -p 22 'a board'><--on=srun $(touch ran) * \\n><--spread=4>"),
            ::testing::EndsWith("<--><>")));
  ASSERT_THAT(Gate("CLGATE=./noting SPREAD= ON="), Exits(0));
  EXPECT_THAT(Read("words"), AllOf(Not(HasSubstr("--on")), Not(HasSubstr("--spread"))));
}

TEST_F(CiScripts, TheManualsGitLabJobJudgesOnlyTheMergeRequest) {
  OpenPullRequest();
  const std::string job =
      "export CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git merge-base main topic);"
      "line=$(sed -n '/- clgate gate .*CI_MERGE/{s/- //;s|kernels/|./suite|;p}' '" SOURCE_FOLDER
      "/docs/ci.md'); eval \"$line\" --build \"'cp \\\"\\$DOUBLES/plain-benchmark\\\" suite'\"";
  EXPECT_THAT(Shell("export CI_MERGE_REQUEST_TARGET_BRANCH_SHA=;" + job),
              Exits(1, "1 slower, 3 same"));
  // Merged results hold the quicker a of main too.
  ASSERT_THAT(Shell("git checkout -q --detach main && git merge -q --no-edit topic"), Exits(0));
  EXPECT_THAT(Shell("export CI_MERGE_REQUEST_TARGET_BRANCH_SHA=$(git rev-parse main);" + job),
              Exits(1, "1 slower, 3 same"));
}

TEST_F(CiScripts, RefuseToGateACommitAgainstItself) {
  OpenPullRequest();
  EXPECT_THAT(Gate("BASE=topic"), Exits(2, "would be gated against itself"));
  Write("times", "a 100\nb 100\nc 300\nd 100\n");
  EXPECT_THAT(Gate("BASE=topic"), Exits(1, "+50.0%"));
}

TEST_F(CiScripts, ADeadGpuDoesNotPassOnTheCpu) {
  OpenPullRequest();
  const std::string toy = " ALTER_CPU=1 ALTER_NAME='AMD EPYC' BUILD='cp \"$TOY\" suite'";
  EXPECT_THAT(Gate("DEVICE=CPU:amd" + toy), Exits(0));
  EXPECT_THAT(Gate("DEVICE=0:0" + toy), Exits(2, "name the device"));
  EXPECT_THAT(Gate("DEVICE=AMD" + toy), Exits(3, "no device matches 'gpu:AMD'"));
  EXPECT_THAT(Read("summary.md"),
              AllOf(HasSubstr("clgate broken"), HasSubstr("no device matches")));
}

TEST_F(CiScripts, KeepTheirInputsFromTheBuild) {
  OpenPullRequest();
  EXPECT_THAT(Gate("BUILD='cp \"$DOUBLES/plain-benchmark\" \"${BUILD:-suite}\"'"), Exits(1));
}

TEST_F(CiScripts, MergeTheMatrixAndFindALostJob) {
  OpenPullRequest();
  const std::string merge = "\"$SCRIPTS/ci/merge\" verdicts ";
  EXPECT_THAT(Job(merge + "2"), Exits(3, "no job gave a verdict"));
  Shell("mkdir -p verdicts/0 verdicts/1");
  Gate("SHARD=1/2 VERDICT=verdicts/0/v.json");
  EXPECT_THAT(Job(merge + "2"), Exits(3, "Shard 2/2 is missing"));
  Gate("SHARD=2/2 VERDICT=verdicts/1/v.json");
  EXPECT_THAT(Job(merge + "2"), Exits(1, "1 slower, 3 same"));
  EXPECT_THAT(Job(merge + "4"), Exits(3, "Only 2 of 4 verdicts arrived"));
  Shell("sed -i 's/c 200/c 101/' times");
  Gate("SHARD=1/2 VERDICT=verdicts/0/v.json");
  EXPECT_THAT(Job(merge + "2"), Exits(2, "they judge different code"));
  Gate("SHARD=2/2 VERDICT=verdicts/1/v.json");
  EXPECT_THAT(Job("MATRIX_RESULT=success " + merge + "2"), Exits(0));
  EXPECT_THAT(Job("MATRIX_RESULT=failure " + merge + "2"), Exits(3, "an earlier attempt"));
}

TEST_F(CiScripts, JobsThatStoreTheHistoryAtOnceLoseNoRun) {
  AddRuns(4, {{"a", {100}}});
  EXPECT_THAT(Job("set -e; git init -q --bare origin; job() (git clone -q origin $1; cd $1;"
                  "git commit -q --allow-empty -m start; clgate history add ../runs/$1.json;"
                  "env -u GIT_AUTHOR_EMAIL -u GIT_COMMITTER_EMAIL \"$SCRIPTS/ci/store-history\" "
                  "results/history);"
                  "job 0 & job 1 & job 2 & wait; job 3; cd 3; clgate history steps"),
              Exits(0, "4 runs"));
  EXPECT_THAT(Job("cd 3; \"$SCRIPTS/ci/store-history\" none; clgate history steps --history none"),
              Exits(0, "4 runs"));
  EXPECT_EQ(Shell("git -C origin ls-tree -r clgate-history | wc -l").output, "4\n");
  EXPECT_EQ(Shell("git -C 3 diff --cached --name-only").output, "");
}

TEST_F(CiScripts, GateAMergeQueueInAnotherUsersCheckoutAndLeaveTheOutcome) {
  OpenPullRequest();
  EXPECT_THAT(Gate("GITHUB_ACTIONS=true GIT_TEST_ASSUME_DIFFERENT_OWNER=1 CHANGED_ONLY=true "
                   "BASE=$(git rev-parse main) OUTCOME=.git/outcome"),
              Exits(1, "Every case is timed"));
  EXPECT_EQ(Read(".git/outcome/code"), "1\n");
  EXPECT_EQ(Read(".git/outcome/summary.md"), Read("summary.md"));
}

// With a stand-in for CMake, which notes its calls.
TEST_F(CiScripts, BuildOnceAndThenInstallOnlyLibraries) {
  Write("bin/cmake",
        "#!/bin/sh\necho cmake \"$@\" >>\"$RUNNER_TEMP/calls\"; mkdir -p \"$2/bin\"; cp /bin/ls "
        "\"$2/bin/clgate\"; cp /bin/ls \"$2/bin/clgate-bench\"");
  const std::string prepare =
      R"(chmod +x bin/*; PATH="$PWD/bin:$PATH" RUNNER_TEMP=$PWD "$SCRIPTS/ci/prepare" )";
  ASSERT_THAT(Shell(prepare + "ready"), Exits(0));
  EXPECT_THAT(Read("calls"),
              AllOf(HasSubstr("--build"), Not(HasSubstr("preset")), Not(HasSubstr("WERROR"))));
  EXPECT_THAT(Read("clgate/packages"), HasSubstr("libc6\n"));
  EXPECT_THAT(Shell(prepare + "key").output, HasSubstr("key=" + Read("clgate/key")));
  EXPECT_THAT(Shell("rm calls;" + prepare + "ready"), Exits(0));
  EXPECT_FALSE(Exists("calls"));
  EXPECT_THAT(Shell("echo other >clgate/key;" + prepare + "ready"), Exits(0));
  EXPECT_TRUE(Exists("calls"));
}

TEST_F(CiScripts, InstallNothingOnASystemThatIsTooOld) {
  Write("bin/apt-get", "#!/bin/sh\necho \"$@\" >>calls");
  Write("bin/sudo", "#!/bin/sh\nexec \"$@\"");
  const auto install = [&](const std::string& version) {
    Write("os", "ID=ubuntu\nPRETTY_NAME=\"Ubuntu\"\nVERSION_ID=\"" + version + "\"\n");
    return Shell(
        R"(chmod +x bin/*; PATH="$PWD/bin:$PATH" CLGATE_OS_RELEASE=os "$SCRIPTS/install/packages" run absent)");
  };
  EXPECT_THAT(install("22.04"), Exits(2, "needs Debian 12, Ubuntu 24.04 or later"));
  EXPECT_FALSE(Exists("calls"));
  EXPECT_THAT(install("24.04"), Exits(0, "Installing absent"));
  EXPECT_THAT(Read("calls"), HasSubstr("install"));
}

}  // namespace
}  // namespace clgate::test
