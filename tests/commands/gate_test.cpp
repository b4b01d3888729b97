#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class LiveGate : public Sandbox {
 protected:
  Finished Toys(const std::string& flags) const {
    return Shell("clgate gate $TOY $TOY --json v.json " + flags);
  }

  Finished Plain(const std::string& base, const std::string& next, const std::string& flags = "") {
    Write("base", base);
    Write("new", next);
    return Shell(
        "clgate gate plain-benchmark plain-benchmark --json v.json "
        "--base-env PLAIN_TIMES=base --new-env PLAIN_TIMES=new " +
        flags);
  }
};

TEST_F(LiveGate, PassesTheSameCodeAndWarnsOfIt) {
  EXPECT_THAT(Toys(""), AllOf(Exits(0, "pass: 3 same"), Says("the same code on the same driver")));
  EXPECT_EQ(Judged("beta/size:16")["checked"], true);
}

TEST_F(LiveGate, FailsASlowerCaseAndItsRerunCommandDoesToo) {
  EXPECT_THAT(Toys("--new-env TOY_FAULT=slow"), Exits(1, "1 slower, 2 same"));
  const nlohmann::json row = Judged("beta/size:16");
  EXPECT_NEAR(row["change"], 1, 1e-12);
  EXPECT_GT(row["rounds"], Judged("alpha/size:16")["rounds"]);
  std::string rerun = row["rerun"];
  EXPECT_THAT(Shell(rerun), Exits(2, "is a placeholder"));
  const std::string placeholder = "<fill in its value>";
  rerun.replace(rerun.find(placeholder), placeholder.size(), "slow");
  EXPECT_THAT(Shell(rerun), Exits(1, "regression: 1 slower;"));
}

TEST_F(LiveGate, JudgesARateInItsOwnDirection) {
  EXPECT_THAT(Toys("--base-env TOY_FAULT=slow --filter beta --metric bytes_per_second"),
              Exits(0, "1 faster; geometric mean +100.0%"));
}

TEST_F(LiveGate, NamesABrokenCaseAndStillJudgesTheOthers) {
  for (const auto& [fault, reason] : std::map<std::string, std::string>{
           {"wrong", "wrong result"}, {"stale", "wrong result"}, {"crash", "signal 6"}}) {
    EXPECT_THAT(Toys("--new-env TOY_FAULT=" + fault), Exits(3, "1 broken, 2 same")) << fault;
    EXPECT_THAT(Judged("beta/size:16")["reason"].get<std::string>(), HasSubstr(reason));
  }
}

TEST_F(LiveGate, EndsAHungCase) {
  EXPECT_THAT(Toys("--new-env TOY_FAULT=hang -- --case-timeout 3s"), Exits(3, "1 broken, 2 same"));
}

TEST_F(LiveGate, TellsMissingChangedAndFixedCasesApart) {
  EXPECT_THAT(Toys("--filter beta --new-env TOY_FAULT=skip"), Exits(3, "1 missing"));
  EXPECT_THAT(Toys("--filter beta --new-env TOY_FAULT=resize"), Exits(3, "1 changed"));
  EXPECT_THAT(Toys("--filter beta --base-env TOY_FAULT=wrong"),
              AllOf(Exits(0, "1 fixed"), Says("Warning: the base is broken")));
}

TEST_F(LiveGate, PairsAFixtureWithAnInputMoreButNotOneThatChecksLess) {
  EXPECT_THAT(Toys("--filter beta --new-env TOY_FAULT=table"), Exits(0, "1 same"));
  EXPECT_THAT(Toys("--filter beta --new-env TOY_FAULT=lax"),
              Exits(3, "it checks 1 elements, and the base 16"));
}

TEST_F(LiveGate, BlamesNothingElseWhenEveryCaseIsBroken) {
  EXPECT_THAT(Toys("--filter beta --new-env TOY_FAULT=wrong"),
              AllOf(Exits(3, "1 broken"), Not(Says("Nothing was compared"))));
}

TEST_F(LiveGate, SurvivesAKernelsPrintf) {
  ASSERT_THAT(Shell("TOY_FAULT=print $TOY --benchmark_dry_run"), Exits(0, "chatter"));
  EXPECT_THAT(Toys("--filter beta --new-env TOY_FAULT=print"), Exits(0, "1 same"));
}

TEST_F(LiveGate, PinsTheEnqueuingThreadUnlessTheUserHasChosen) {
  if (Shell("[ $(nproc) -gt 1 ] && [ $(nproc) = $(nproc --all) ]").code != 0) {
    GTEST_SKIP() << "pinning needs several CPUs, and the use of them all";
  }
  const std::string flags = "--filter beta --base-env TOY_FAULT=cpus --new-env TOY_FAULT=cpus";
  ASSERT_THAT(Toys(flags), Exits(0, "1 same"));
  EXPECT_EQ(Judged("beta/size:16")["base"], 100'000);
  ASSERT_THAT(Toys(flags + " --new-env POCL_AFFINITY=0"), Exits(0, "1 same"));
  EXPECT_GE(Judged("beta/size:16")["base"], 200'000);
  ASSERT_THAT(Toys(flags + " --no-pin"), Exits(0, "1 same"));
  EXPECT_GE(Judged("beta/size:16")["base"], 200'000);
}

TEST_F(LiveGate, PinsASuiteBehindAWrapperScriptLikeTheOtherSide) {
  Write("wrapper", "#!/bin/sh\n$TOY \"$@\"\nexit $?\n");
  EXPECT_THAT(Shell("chmod +x wrapper; TOY_FAULT=cpus clgate gate $TOY ./wrapper --filter beta"),
              Exits(0, "1 same"));
}

TEST_F(LiveGate, TimesOddLaunchesAndEvenOnes) {
  EXPECT_THAT(Toys("--filter beta --metric p90_ns --new-env TOY_FAULT=limp"), Exits(1, "1 slower"));
}

TEST_F(LiveGate, NeverLetsBothSidesBuildAtOnce) {
  EXPECT_THAT(Toys("--filter beta --base-env TOY_FAULT=jealous --new-env TOY_FAULT=jealous"),
              Exits(0, "1 same"));
}

TEST_F(LiveGate, PreparesBothSidesAtOnceOnlyAfterTheFirstRound) {
  ASSERT_THAT(Toys("--filter beta --base-env TOY_FAULT=shy --new-env TOY_FAULT=shy"), Exits(0));
  EXPECT_THAT(Read("met"), AllOf(::testing::StartsWith("00"), HasSubstr("1")));
}

TEST_F(LiveGate, KeepsEachSidesProgramsToItself) {
  EXPECT_THAT(Shell("clgate gate altered-bench altered-bench --new-env 'ALTER_FROM=0x5DEECE66D' "
                    "--new-env 'ALTER_TO=0x5DEECE66F' --filter 'seed_search.*naive.*bound:4' -- "
                    "--preset smoke"),
              Exits(3, "wrong result"));
}

TEST_F(LiveGate, ReportsAnotherDriverAndRefusesAnotherDevice) {
  EXPECT_THAT(Toys("--filter beta --new-env ALTER_DRIVER=99"),
              AllOf(Exits(0, "The driver changed"), Not(Says("the same code"))));
  EXPECT_THAT(Toys("--new-env ALTER_NAME=abacus"), Exits(2, "another device"));
}

TEST_F(LiveGate, AdvisesABudgetThatIsEnough) {
  const Finished refused = Toys("--budget 1ms");
  const size_t advice = refused.errors.find("Give --budget ");
  ASSERT_NE(advice, std::string::npos) << refused;
  const std::string words = refused.errors.substr(advice + 5);
  EXPECT_THAT(Toys(words.substr(0, words.find(','))), Exits(0));
}

TEST_F(LiveGate, RefusesABudgetInWhichItCouldNeverFail) {
  EXPECT_THAT(Toys("--budget 1ms --undecided warn"), Exits(2, "too small to ever fail"));
  EXPECT_THAT(Plain("a 1", "a -1", "--budget 2s --undecided warn"), Exits(2, "too small"));
}

TEST_F(LiveGate, NamesAMistypedWord) {
  EXPECT_THAT(Toys("--filter btea"), Exits(3, "No case matches 'btea'"));
  EXPECT_THAT(Toys("--device cpu"), Exits(2, "'--device'. A suite's own flags go after --"));
  EXPECT_THAT(Shell("clgate gate k.cl k.cl"), Exits(2, "--new-workload k.cl"));
  EXPECT_THAT(Shell("clgate gaet a b"), Exits(2, "unknown command 'gaet'"));
}

TEST_F(LiveGate, ASuiteOfAnotherProtocolIsGatedAsAPlainProgram) {
  ASSERT_THAT(Shell("$TOY --benchmark_dry_run --benchmark_out=listed.json"), Exits(0));
  nlohmann::json greeting = ReadJson("listed.json");
  greeting["protocol"] = 99;
  Write("greeting", greeting.dump() + '\n');
  Write("other", R"sh(#!/bin/bash
[ -z "$CLGATE_WORKER_FD" ] && exec "$TOY" "$@"
cat greeting >&$CLGATE_WORKER_FD
)sh");
  const std::string gate = "chmod +x other; clgate gate ./other $TOY --filter beta";
  EXPECT_THAT(Shell(gate), AllOf(Exits(0, "by alternating whole processes"),
                                 Says("The base was built with another version of clgate")));
  EXPECT_THAT(Shell(gate + " --new-env TOY_FAULT=slow"), Exits(1, "1 slower"));
}

TEST_F(LiveGate, AlternatesTheProcessesOfAnotherProgram) {
  EXPECT_THAT(Plain("a(1) 100\nb 100\nc 100", "a(1) 120\nb 100\nd 100"),
              Exits(3, "by alternating whole processes"));
  EXPECT_THAT(Statuses(), ElementsAre(Pair("a(1)", "slower"), Pair("b", "same"),
                                      Pair("c", "missing"), Pair("d", "added")));
  EXPECT_EQ(Judged("b")["checked"], false);
  EXPECT_THAT(Plain("a 100", "a 0"), Exits(3, "told to fail"));
}

TEST_F(LiveGate, CalibratesAgainstItself) {
  Write("times", "a 100\n");
  EXPECT_THAT(Shell("clgate calibrate plain-benchmark --trials 2"),
              AllOf(Exits(0, "2 trials of the suite against itself: 0 false alarms, 0 undecided"),
                    Says("+5.1% 0.0% a")));
}

// The suite takes twice as long on the side that starts it last, which a calibration must count.
TEST_F(LiveGate, ACalibrationCountsItsFalseAlarms) {
  Write("other", "a 200\nb 100\n");
  Write("times", "a 100\nb 200\n");
  // The side that runs first keeps other times.
  Write("suite", R"sh(#!/bin/sh
side=$(echo "$CLGATE_START" | grep -o '"program_folder":"[^"]\+"')
[ -s first ] || printf %s "$side" >first
[ "$(cat first)" = "$side" ] && export PLAIN_TIMES=other
exec plain-benchmark "$@")sh");
  EXPECT_THAT(Shell("chmod +x suite; clgate calibrate ./suite --trials 1"), Says("1 false alarms"));
}

}  // namespace
}  // namespace clgate::test
