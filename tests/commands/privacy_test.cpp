#include <fmt/format.h>

#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {
namespace {

class Privacy : public PipelineSandbox {
 protected:
  static inline const std::string kOutputs =
      " --json out/v.json --markdown out/v.md --junit out/v.xml --html out/v.html ";

  Finished Run(const std::string& line) const {
    return Shell("mkdir -p out; " + kScriptedTimes + line);
  }

  // The files below out/ that hold a secret. A link's target is no part of them.
  std::string Leaks() const { return Shell("grep -rl s3cret out").output; }
};

TEST_F(Privacy, ValuesAndArgumentsReachOnlyTheTerminal) {
  WriteProgram("old", kPlan);
  WriteProgram("new", std::string(kPlan) + "roundtrip t");
  EXPECT_THAT(
      Run("clgate gate sh sh --record --base-env PLAN=old --new-env=PLAN=new --new-env "
          "TOKEN=s3cret1 "
          "--new-env=POCL_TOKEN=s3cret2 --filter total/bytes" +
          kOutputs + "-- -c pipeline s3cret3"),
      AllOf(Exits(1, "TOKEN=s3cret1"), Says("to POCL_TOKEN=s3cret2"), Says("pipeline s3cret3")));
  EXPECT_EQ(Leaks(), "");
  EXPECT_THAT(Read("out/v.md"), AllOf(HasSubstr("'TOKEN=<fill in its value>'"),
                                      HasSubstr("-- '<fill in the arguments>'")));
}

TEST_F(Privacy, ABuildCommandAndAKernelsOptionsReachOnlyTheTerminal) {
  Write(".gitignore", "out\n");
  WriteProgram("plan", kPlan);
  Shell("git init -q; git add -A; git commit -qm first");
  WriteProgram("plan", Edited(kPlan, {"build", "build -DKEY=s3cret1"}),
               kKernels + std::string("// SLOW"));
  EXPECT_THAT(Run("clgate gate --base-rev HEAD --suite pipeline --record --filter scale --build "
                  "'true s3cret2'" +
                  kOutputs),
              AllOf(Exits(1, "-DKEY=s3cret1"), Says("true s3cret2")));
  EXPECT_EQ(Leaks(), "");
  EXPECT_THAT(Run("clgate gate --base-rev absent --suite pipeline" + kOutputs + "; ls out").output,
              "v.md\n");
  EXPECT_THAT(Run("clgate gate plan plan --json plan"), Exits(2, "is the suite itself"));
}

TEST_F(Privacy, ABaselineAndAHistoryHoldOnlyDigests) {
  WriteProgram("plan", kPlan);
  IgnoreWholeTime();
  const std::string words = " pipeline --record --baselines out/b --processes 1 -- plan s3cret";
  ASSERT_THAT(Run("export POCL_TOKEN=s3cret; clgate baseline save" + words +
                  "&& clgate history record pipeline --record --history out/h -- plan s3cret"),
              Exits(0));
  EXPECT_THAT(Run("POCL_TOKEN=s3cret clgate baseline check" + kOutputs + words),
              AllOf(Exits(0), Not(Says("settings changed"))));
  EXPECT_EQ(Leaks(), "");
  EXPECT_THAT(Run("clgate baseline check" + kOutputs + words + "2"),
              Exits(2, R"(are now ["plan","s3cret2"])"));
  EXPECT_THAT(Read("out/v.md"), HasSubstr("other arguments"));
  EXPECT_EQ(Leaks(), "");
}

TEST_F(Privacy, ASuitesOwnArgumentsMustBeGivenAgain) {
  Write("times", "a 100\n");
  Write("suite",
        "#!/bin/sh\nfor word; do shift; case $word in --seed=*) ;; *) set -- \"$@\" \"$word\";; "
        "esac; done\nexec plain-benchmark \"$@\"");
  const std::string words = " ./suite --baselines out/b --processes 2 -- ";
  ASSERT_THAT(
      Run("chmod +x suite; clgate baseline save" + words + "--seed=s3cret --benchmark_filter=a"),
      Exits(0));
  EXPECT_EQ(Leaks(), "");
  EXPECT_THAT(Run("clgate baseline check" + words), Exits(2, "other arguments"));
  EXPECT_THAT(Run("clgate baseline check" + words + "--seed=s3cret"), Exits(0, "1 same"));
}

TEST_F(Privacy, WhatASuitePrintsReachesOnlyTheTerminal) {
  Write("times", "a 100\n");
  Write("crash", "a -2\n");
  Write("suite", "#!/bin/sh\nulimit -c 0; echo s3cret >&2; exec \"$REAL\" \"$@\"");
  for (const std::string setting :
       {"REAL=plain-benchmark clgate gate ./suite ./suite --new-env PLAIN_TIMES=crash",
        "REAL=$TOY clgate gate ./suite ./suite --filter beta --new-env TOY_FAULT=crash",
        "REAL=false clgate gate ./suite ./suite",
        "REAL=false clgate gate ./suite ./suite --record"}) {
    EXPECT_THAT(Run(fmt::format("rm -f out/*; chmod +x suite; {}{}", setting, kOutputs)),
                Exits(3, "s3cret"))
        << setting;
    EXPECT_THAT(Read("out/v.md"), HasSubstr("### clgate")) << setting;
    EXPECT_EQ(Leaks(), "") << setting;
  }
}

TEST_F(Privacy, AKeptSuiteHoldsNoFileFromOutsideTheProject) {
  Write("home/.netrc", "s3cret 100\n");
  Write("home/project/a", "");
  for (const std::string folder : {"home/project", "home"}) {
    const std::string start = "rm -rf out/b; export HOME=$PWD/home; B=$PWD/out/b; cd " + folder +
                              "; export PLAIN_TIMES=$HOME/.netrc; clgate baseline ";
    const std::string words = " plain-benchmark --processes 1 --baselines \"$B\"";
    EXPECT_THAT(Run(fmt::format("{0}save{1} && clgate baseline check{1}", start, words)),
                AllOf(Exits(0, "Against the kept suite"), Not(Says("stored figures count"))));
    EXPECT_EQ(Shell("grep -rl 's3cret 100' out").output, "") << folder;
  }
}

}  // namespace
}  // namespace clgate::test
