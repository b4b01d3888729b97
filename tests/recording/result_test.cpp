#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {
namespace {

class RecordedResult : public PipelineSandbox {
 protected:
  Finished GateResult() const { return Gate("--filter total/result"); }

  static constexpr const char* kAdding =
      "kernel void add(global const float* a, global float* sum) { sum[get_global_id(0)] += "
      "a[get_global_id(0)]; }";
};

TEST_F(RecordedResult, OfGeneratedProgramsIsJudgedAsRunningThemShows) {
  EXPECT_THAT(
      Shell(R"("$SCRIPTS/measure/results" 0 6 1)"),
      AllOf(Exits(0, "0 of 3 changed results passed"), Says("0 of 3 harmless edits failed")));
}

// In turn: a copy into a part of zero-copy memory; a thread that sees another's memory at its own
// waits; two reads of one buffer that trade places; a read of an input in zero-copy memory; rounded
// floats beside copied ones; a fusion into a kernel that is there already; views that repeat on the
// base's random inputs; a further read of an input, before a read in place and before reads that
// trade places; and a thread that cuts a launch with a random value in two.
TEST_F(RecordedResult, PassesHarmlessEditsThatLookLikeSlips) {
  for (const char* seed :
       {"6332", "6086", "6020", "40114", "41038", "41272", "41370", "160518", "190266", "190028"}) {
    EXPECT_THAT(Shell("clgate gate generated generated --record --new-env EDITED=1 --filter "
                      "total/result -- " +
                      std::string(seed)),
                Exits(0));
  }
}

// Another value for a renamed kernel, within the rounding of a whole program; and a host that reads
// zero-copy memory one launch too soon, in place of a download, and after a wrong upload.
TEST_F(RecordedResult, FailsSlipsThatLookHarmless) {
  const std::string gate =
      "clgate gate generated generated --record --new-env EDITED=1 --filter total/result -- ";
  EXPECT_THAT(Shell(gate + "54285"), Exits(3, "have other values too"));
  EXPECT_THAT(Shell(gate + "54431"), Exits(3, "read zero-copy memory in place"));
  EXPECT_THAT(Shell(gate + "57341"), Exits(3, "read zero-copy memory in place"));
  EXPECT_THAT(Shell(gate + "57413"), Exits(3, "read zero-copy memory in place"));
  // A read of the wrong random input, where the right one is then not even seen to be uploaded.
  EXPECT_THAT(Shell(gate + "232027"), Exits(4, "not compared"));
  // Another constant for a parameter that takes a random value in most launches.
  EXPECT_THAT(Shell(gate + "171093"), Exits(3, "has other data now"));
  // A loop that reads before it computes, in a program whose threads renumber its memories.
  EXPECT_THAT(Shell(gate + "130193"), Exits(3, "only a read at another point"));
}

// A loop that reads before it computes; a read of the wrong memory, without a call and with one; a
// first pass that leaves other data in zero-copy memory; and a read in place before the launch. In
// each, another download still gives the data.
TEST_F(RecordedResult, IsUndecidedWhereOnlyARepeatedDownloadMakesUpForALostOne) {
  const std::string gate =
      "clgate gate generated generated --record --new-env EDITED=1 --filter total/result -- ";
  EXPECT_THAT(Shell(gate + "101439"), Exits(4, "only a read at another point"));
  EXPECT_THAT(Shell(gate + "182383"), Exits(4, "only a read at another point"));
  EXPECT_THAT(Shell(gate + "102491"), Exits(4, "read zero-copy memory in place"));
  EXPECT_THAT(Shell(gate + "151381"), Exits(4, "only a read at another point"));
  EXPECT_THAT(Shell(gate + "152223"), Exits(4, "only a read at another point"));
  // Its threads see each other's zero-copy memory, which now and then shows the slip outright.
  EXPECT_THAT(Shell(gate + "151701"), ::testing::AnyOf(Exits(4, "read zero-copy memory in place"),
                                                       Exits(3, "has other data")));
  EXPECT_THAT(Shell(gate + "182295"), Exits(4, "read zero-copy memory in place"));
}

// One pass too few of a loop that converges, and half of a read beside a rounded repeat of it.
TEST_F(RecordedResult, FailsSlipsThatLookLikeRounding) {
  const std::string gate =
      "clgate gate generated generated --record --new-env EDITED=1 --filter total/result -- ";
  EXPECT_THAT(Shell(gate + "80707"), Exits(3, "makes 65 launches in place of 70"));
  EXPECT_THAT(Shell(gate + "81485"), Exits(3, "does not arrive"));
}

TEST_F(RecordedResult, FailsWithTheProgramsOwnCheckAndNotWithOtherWords) {
  WriteProgram("plan", kPlan);
  // Each run prints one more line of progress than the last.
  Write("checked", "#!/bin/sh\npipeline plan\necho busy >>runs\ncat runs\necho \"$WORDS\"\n");
  const auto gate = [&](const std::string& words, const std::string& old = "Check passed.") {
    return Shell(
        "chmod +x checked; clgate gate ./checked ./checked --record --filter total/result "
        "--base-env 'WORDS=" +
        old + "' --new-env 'WORDS=" + words + "'");
  };
  EXPECT_THAT(gate("Check FAILED!"), Exits(3, "prints that something has failed"));
  EXPECT_THAT(gate("Result:TEST_FAILED"), Exits(3, "prints that something has failed"));
  EXPECT_THAT(gate("Test 0 failed", "Test 0 passed"), Exits(3, "prints that something has failed"));
  EXPECT_THAT(gate("FAILED gpu=0"), Exits(3, "prints that something has failed"));
  EXPECT_THAT(gate("3 failed", "0 failed"), Exits(3, "prints that something has failed"));
  EXPECT_THAT(gate("failures: 0.5", "failures: 0"), Exits(3, "prints that something has failed"));
  EXPECT_THAT(gate("All is well: 0 failed, no mismatches, wrong=0, failures: 0."), Exits(0));
  EXPECT_THAT(gate("Check passed. It would fail without a device"), Exits(0));
}

// Each side takes its next number of passes from a list, and stays with the last.
TEST_F(RecordedResult, OfAProgramThatTunesItselfIsComparedBetweenRunsThatLaunchAlike) {
  for (const std::string passes : {"2", "3"})
    WriteProgram(passes,
                 "build; buffer a 64 index; buffer sum 64 index; launch add 64 0 " + passes +
                     " a sum; download sum",
                 kAdding);
  Write("tuned",
        "#!/bin/sh\nplan=$(head -n 1 $LIST)\nsed -i '1{$!d}' $LIST\nexec pipeline $plan\n");
  const auto gate = [&](const std::string& base, const std::string& next) {
    return Shell("chmod +x tuned; printf '%s\\n' " + base + " >a; printf '%s\\n' " + next +
                 " >b; clgate gate ./tuned ./tuned --record --base-env LIST=a --new-env LIST=b "
                 "--filter total/result");
  };
  EXPECT_THAT(gate("2 2 2 3", "3 2 3 2"), Exits(0, "was set aside"));
  EXPECT_THAT(gate("2", "3 2"), Exits(3, "has other data"));
  EXPECT_THAT(gate("2 2 3", "3"), Exits(3, "has other data"));
  // This base gets the same result with other launches, so the new side's wrong one counts.
  WriteProgram("split",
               "build; buffer a 64 index; buffer sum 64 index; buffer spare 32 index;"
               "launch add 64 0 2 a sum; launch add 32 0 1 a spare; download sum",
               kAdding);
  EXPECT_THAT(gate("2 2 split", "3 2"), Exits(3, "has other data"));
}

TEST_F(RecordedResult, IsNotMadeRightByTheRecordersZeros) {
  const std::string plan =
      "build; buffer a 64 index; buffer sum 64 empty; clear sum; launch add 64 0 1 a sum; download "
      "sum";
  WriteProgram("old", plan, kAdding);
  WriteProgram("new", Edited(plan, {"clear sum;", ""}), kAdding);
  EXPECT_THAT(GateResult(), Exits(3, "depends on memory that the program has not written"));
  // A kernel that overwrites the buffer needs no clear.
  WriteProgram("old", Edited(kPlan, {"launch shift", "clear out; launch shift"}));
  WriteProgram("new", kPlan);
  EXPECT_THAT(GateResult(), Exits(0, "to the last bit"));
}

TEST_F(RecordedResult, ThatCannotBeComparedIsNoPassEvenWithAWarning) {
  std::string more;  // downloads of launches that are not kept
  for (int by = 6; by < 20; ++by)
    more += "launch shift 1024 64 1 t out " + std::to_string(by) + "; download out;";
  WriteProgram("old", kPlan + more);
  WriteProgram("new", Read("old"), Edited(kKernels, {"+ by", "+ by + 1e-5f"}));
  EXPECT_THAT(Gate("--filter total/result --record-limit 64Ki --undecided warn"),
              Exits(4, "no room to keep its data"));
}

TEST_F(RecordedResult, ThatFindsNoRoomIsTakenFromAKeptLaunch) {
  const std::string plan = "build; buffer a 65536 index; launch third 65536 64 1 a; fetch a";
  const std::string kernel = "kernel void third(global float* a) { a[get_global_id(0)] /= 3.0f; }";
  const auto gate = [&](const std::string& step) {
    WriteProgram("new", plan, Edited(kernel, {"/= 3.0f", step}));
    return Gate("--filter total/result --record-limit 1Mi");
  };
  WriteProgram("old", plan, kernel);
  EXPECT_THAT(gate("*= 1 / 3.0f"), Exits(0, "matches the base's within"));
  EXPECT_THAT(gate("*= 0.33f"), Exits(3, "has other data"));
}

TEST_F(RecordedResult, IsShownWhereTheFilterLeavesItOut) {
  WriteProgram("old", kPlan);
  WriteProgram("new", Edited(kPlan, {"download out", "download t"}));
  EXPECT_THAT(Gate("--filter total/builds"), Exits(0, "it is not judged: the base's download 1"));
  EXPECT_EQ(StatusOf("total/result"), "skipped");
}

TEST_F(RecordedResult, ABuildThatFailsOnTheNewSideAloneIsNamed) {
  WriteProgram("old", std::string("build;") + kPlan);
  WriteProgram("new", std::string("try_build;") + kPlan);
  EXPECT_THAT(Gate("--filter total/builds"),
              Exits(3, "1 build fails on the new side, and 0 in the base"));
}

TEST_F(RecordedResult, InLargeZeroCopyMemoryIsSeenHoweverLateItComes) {
  EXPECT_THAT(Shell("clgate gate features features --record --filter total/result --new-env "
                    "OTHER=1 -- late_result"),
              Exits(3, "element 0 is 2, expected 1"));
}

TEST_F(RecordedResult, DependsOnWhatTheHostWroteInPlaceBeforeAPartialWrite) {
  for (const char* feature : {"partial_write", "partial_fill"}) {
    EXPECT_THAT(Shell("clgate gate features features --record --filter total/result --new-env "
                      "OTHER=1 -- " +
                      std::string(feature)),
                Exits(4, "the base uploads 4096 bytes"));
  }
}

TEST_F(RecordedResult, LettersInAStructAreNotTakenForFloats) {
  const std::string kernel =
      "typedef struct { char base[4]; } Word; kernel void spell(global Word* out) { Word w = "
      "{{'A', 'C', 'G', 'A'}}; out[get_global_id(0)] = w; }";
  const std::string plan = "build; buffer out 64 empty; launch spell 64 0 1 out; download out";
  WriteProgram("old", plan, kernel);
  WriteProgram("new", plan, Edited(kernel, {"{'A'", "{'C'"}));
  EXPECT_THAT(GateResult(), Exits(3, "element 0.base[0] is 67, expected 65"));
}

TEST_F(RecordedResult, TuningNamesNoWinnerThatIsWrongInALaterLaunch) {
  WriteProgram(
      "plan", "build -DMOST=9; buffer a 64 index; launch cap 64 0 4 a pass",
      "kernel void cap(global float* a, int pass) { a[get_global_id(0)] += 1 + min(pass, MOST); }");
  EXPECT_THAT(Shell(kScriptedTimes + "clgate tune pipeline --record --axis MOST=9,1"),
              AllOf(Exits(0, "broken cap/MOST:1"), Says("in cap/launch:3")));
}

}  // namespace

}  // namespace clgate::test
