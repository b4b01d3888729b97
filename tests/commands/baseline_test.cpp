#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class Baseline : public Sandbox {
 protected:
  void Save(const std::string& suite_flags = "") const {
    ASSERT_THAT(Shell("clgate baseline save $TOY --baselines . --machine m --processes 2 -- "
                      "--benchmark_min_time=2x " +
                      suite_flags),
                Exits(0, "Saved the baseline"));
  }

  Finished Check(const std::string& settings, const std::string& flags = "") const {
    return Shell(settings +
                 " clgate baseline check $TOY --baselines . --machine m --processes 2 "
                 "--json v.json " +
                 flags);
  }
};

TEST_F(Baseline, OfAScriptPointsToTheLiveGate) {
  Write("wrapper", "#!/bin/sh\nexec $TOY \"$@\" --benchmark_min_time=2x\n");
  EXPECT_THAT(Shell("chmod +x wrapper; clgate baseline save ./wrapper --processes 2 && "
                    "clgate baseline check ./wrapper --processes 2"),
              Exits(0, "A script is never kept"));
}

TEST_F(Baseline, IsNamedForTheDeviceAndNotTheHost) {
  ASSERT_THAT(Shell("ALTER_NAME='../The Abacus(R) 9' clgate baseline save $TOY --processes 1 -- "
                    "--benchmark_dry_run"),
              Exits(0));
  EXPECT_THAT(Shell("ls results/baselines").output, ::testing::StartsWith("the-abacus-9--"));
  EXPECT_THAT(Shell("cat results/baselines/*.json"), Not(Says("host_name")));
  EXPECT_THAT(Shell("clgate baseline check $TOY"), Exits(3, "this machine has no baseline"));
  EXPECT_THAT(Shell("clgate baseline save $TOY --machine ../m"), Exits(2, "cannot name a machine"));
}

TEST_F(Baseline, StoredFiguresAloneFailASlowerBuild) {
  Save();
  ASSERT_THAT(Shell("rm -r .kept"), Exits(0));
  EXPECT_THAT(Check(""), Exits(0, "this check is not live"));
  EXPECT_THAT(Check("TOY_FAULT=slow"),
              AllOf(Exits(1, "1 slower, 2 same"), Not(Says("save with --filter all"))));
  EXPECT_THAT(Check("TOY_FAULT=skip"), Exits(3, "1 missing"));
  EXPECT_THAT(Check("ALTER_NAME=abacus"), Exits(2, "another device"));
}

TEST_F(Baseline, RepeatsTheArgumentsThatItWasSavedWith) {
  Save("--axis size=5");
  EXPECT_THAT(Check("", "--stored -- --benchmark_filter=gamma"), Exits(0));
  EXPECT_THAT(Statuses(), ElementsAre(Pair("gamma/size:5", "same")));
}

TEST_F(Baseline, ABrokenRunNeverReplacesIt) {
  Save();
  const std::string before = Read("m.json");
  EXPECT_THAT(Shell("TOY_FAULT=wrong clgate baseline save $TOY --baselines . --machine m"),
              Exits(3, "no baseline was saved"));
  EXPECT_EQ(Read("m.json"), before);
}

TEST_F(Baseline, AcceptingOneCaseLeavesTheOthers) {
  Save();
  ASSERT_THAT(Check("TOY_MACHINE=2", "--stored"), Exits(1, "3 slower"));
  ASSERT_THAT(Shell("TOY_MACHINE=2 " + Judged("beta/size:16")["accept"].get<std::string>()),
              Exits(0));
  EXPECT_THAT(Check("TOY_MACHINE=2", "--stored"),
              AllOf(Exits(1, "2 slower, 1 same"), Says("save with --filter all")));
  EXPECT_EQ(Judged("beta/size:16")["status"], "same");
}

TEST_F(Baseline, ANarrowedSaveLeavesTheOtherCasesToTheOldBuild) {
  const std::string words = " $TOY --processes 1 ";
  ASSERT_THAT(Shell("mkdir lib; cp \"$DOUBLES\"/pace1/* lib; clgate baseline save" + words +
                    "-- --max-time 1ms; cp \"$DOUBLES\"/pace2/* lib; clgate baseline save" + words +
                    "--filter all -- --benchmark_filter=alpha"),
              Exits(0));
  EXPECT_THAT(Shell("clgate baseline check" + words),
              AllOf(Exits(1, "2 slower, 1 same"), Not(Says("the same code"))));
  EXPECT_THAT(Shell("clgate baseline check --filter alpha" + words), Exits(0, "5 rounds"));
}

TEST_F(Baseline, AnAcceptanceExpiresOnceItIsSaved) {
  Save();
  Write("clgate.json", R"({"accept": [{"case": "beta/.*", "slower": "150%"}]})");
  EXPECT_THAT(Check("TOY_FAULT=slow", "--stored"), Exits(0, "1 accepted"));
  Save();
  EXPECT_THAT(Check("TOY_FAULT=slow", "--stored"), Exits(1, "1 slower"));
}

TEST_F(Baseline, TheFirstOneIsWholeWhateverTheFilter) {
  EXPECT_THAT(Check("", "--save-if-missing --filter alpha -- --benchmark_dry_run"), Exits(0));
  EXPECT_THAT(ReadJson("v.json")["method"].get<std::string>(), HasSubstr("Nothing was checked"));
  EXPECT_THAT(Check("TOY_FAULT=wrong", "--stored"), Exits(3, "1 broken"));
}

TEST_F(Baseline, SaysWhenItCoversPartOfTheSuite) {
  Save("--benchmark_filter=alpha");
  EXPECT_THAT(Check("", "--stored"), Exits(0, "covers part of the suite"));
}

TEST_F(Baseline, ALostDeviceDoesNotStartANewOne) {
  const std::string check =
      " clgate baseline check $TOY --save-if-missing --processes 1 -- --benchmark_dry_run";
  ASSERT_THAT(Shell("CLGATE_DEVICE= ALTER_NAME=abacus" + check), Exits(0, "Saved"));
  EXPECT_THAT(Shell("CLGATE_DEVICE=" + check), Exits(3, "has run on abacus"));
  EXPECT_THAT(Shell("CLGATE_DEVICE=" + check + " --device cpu"), Exits(0, "Saved"));
}

TEST_F(Baseline, ASlowerMachineIsNoRegressionButASlowerDriverIs) {
  Save("--benchmark_filter=beta");
  EXPECT_THAT(Check("TOY_MACHINE=2"),
              AllOf(Exits(0, "The kept build is itself 100% slower today"), Not(Says("machine"))));
  EXPECT_THAT(Check("TOY_MACHINE=2 CUDA_CACHE_PATH=elsewhere"), Exits(0));
  EXPECT_THAT(Check("TOY_MACHINE=2 ALTER_DRIVER=99"), Exits(1, "the stored figures count too"));
  EXPECT_THAT(Shell("ALTER_DRIVER=99 " + Judged("beta/size:16")["accept"].get<std::string>()),
              Exits(0));
}

TEST_F(Baseline, AKeptSuiteServesOnlyTheBaselineThatItProduced) {
  Save("--benchmark_filter=beta");
  ASSERT_THAT(Shell("sed -i 's/\"median_ns\": *100000/\"median_ns\": 50000/' m.json"), Exits(0));
  EXPECT_THAT(Check(""), Exits(1, "this check is not live"));
}

TEST_F(Baseline, TheKeptSuiteNeverLoadsARebuiltLibrary) {
  for (const std::string suite : {"toy-enable-new-dtags", "toy-disable-new-dtags"}) {
    const std::string words = suite + " --processes 1 -- --benchmark_filter=beta --max-time 1ms";
    ASSERT_THAT(Shell("mkdir -p lib; cp \"$DOUBLES\"/pace1/* lib; clgate baseline save " + words),
                Exits(0));
    EXPECT_THAT(Shell("cp \"$DOUBLES\"/pace2/* lib; clgate baseline check " + words),
                AllOf(Exits(1, "Against the kept suite"), Says("+100.0%")))
        << suite;
  }
}

using RunScript = Sandbox;

TEST_F(RunScript, SavesAMissingBaselineExceptUnderCi) {
  // A copy of the scripts, whose build leaves the toy suite as clgate-bench.
  Write("scripts/build",
        "#!/bin/sh\nmkdir -p build/bin\nln -sf \"$(command -v clgate)\" build/bin\n"
        "ln -sf \"$TOY\" build/bin/clgate-bench\n");
  ASSERT_THAT(Shell("chmod +x scripts/build; for name in run check-baseline record-history "
                    "plot-history measure; do cp -r \"$SCRIPTS/$name\" scripts; done"),
              Exits(0));
  const std::string run = " scripts/run --processes 2 ";
  const std::string brief = " -- --benchmark_dry_run";
  EXPECT_THAT(Shell("CI=true" + run + brief), Exits(3, "no baseline"));
  // Equal figures from one second would count as one run.
  EXPECT_THAT(Shell("sleep 1; CI=" + run + brief), Exits(0, "Saved the baseline"));
  EXPECT_THAT(Shell("clgate history steps"), Says("2 runs, 3 cases"));
  EXPECT_THAT(Read("build/report/index.html"), HasSubstr("alpha/size:16"));
  EXPECT_THAT(Shell(run + "--history /dev/null/history"),
              AllOf(Exits(2, "cannot write in"), Not(Says("[round"))));
  EXPECT_THAT(Shell("TOY_FAULT=slow" + run + "--stored"), Exits(1));
  EXPECT_THAT(Shell("TOY_FAULT=slow" + run + "--accept beta"), Exits(0));
  EXPECT_THAT(Shell("TOY_FAULT=slow" + run + "--stored"), Exits(0, "3 same"));
}

TEST_F(Baseline, CheckAlsoRecordsAndReportsAndNeverPassesForWantOfOne) {
  EXPECT_THAT(Shell("CI= clgate check $TOY"), Exits(3, "no baseline"));
  ASSERT_THAT(Shell("rm -rf results build; clgate baseline save $TOY --processes 1"), Exits(0));
  EXPECT_THAT(Shell("clgate check $TOY"),
              AllOf(Exits(0, "pass: "), Says("Added results/history/")));
  EXPECT_THAT(Read("build/report/history.csv"), HasSubstr("beta"));
}

}  // namespace
}  // namespace clgate::test
