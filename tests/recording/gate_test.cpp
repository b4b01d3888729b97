#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {
namespace {

class RecordedGate : public PipelineSandbox {
 protected:
  void WriteBoth(const std::vector<std::string>& plan_edits,
                 const std::vector<std::string>& kernel_edits,
                 const std::string& old_plan = kPlan) const {
    WriteProgram("old", old_plan);
    WriteProgram("new", Edited(old_plan, plan_edits), Edited(kKernels, kernel_edits));
  }

  const std::string random_plan_ = Edited(kPlan, {"index", "random", "out 5", "out seed"});
  const std::vector<std::string> fusing_ = {
      "launch scale 1024 64 3 a t; launch shift 1024 64 1 t out", "launch fused 1024 64 1 a out"};
  const std::vector<std::string> fused_ = {"shift", "fused", "t[I] + by", "3 * t[I] + by"};
};

TEST_F(RecordedGate, OpensWithTheTotalAndNamesTheSlowerKernel) {
  WriteBoth({}, {"#define", "// SLOW\n#define"});
  ASSERT_THAT(Gate("--markdown v.md", "TIMER_FACTOR=1.1 TIMER_SLOW_ONLY=shift"),
              Exits(1, "cover 100%"));
  const nlohmann::json cases = ReadJson("v.json").at("cases");
  EXPECT_EQ(cases[0].at("name"), "total/device_time");
  EXPECT_NEAR(cases[0].at("base").get<double>(), 400'000, 1);
  EXPECT_NEAR(cases[0].at("change").get<double>(), 0.025, 1e-6);
  EXPECT_GE(cases[6].at("share"), cases[7].at("share"));
  EXPECT_THAT(Statuses(),
              ElementsAre(Pair("scale", "same"), Pair("shift", "slower"),
                          Pair("total/builds", "same"), Pair("total/bytes_from_device", "same"),
                          Pair("total/bytes_to_device", "same"), Pair("total/device_time", "same"),
                          Pair("total/peak_memory", "same"), Pair("total/result", "same")));
  EXPECT_EQ(Judged("total/peak_memory").at("new"), 3 * 4096);
  EXPECT_THAT(Read("v.md"), HasSubstr("| same | `total/device_time`"));
}

TEST_F(RecordedGate, NamesEachSidesLineInItsOwnCheckout) {
  WriteProgram("old/plan", kPlan);
  WriteProgram("new/plan", kPlan,
               Edited(kKernels, {"#define", "// SLOW\n#define", "t[I] + by", "by + t[I]"}));
  ASSERT_THAT(Shell("mkdir run; for side in old new; do git init -q $side && "
                    "cp \"$(command -v pipeline)\" $side; done"),
              Exits(0));
  EXPECT_THAT(Shell("cd run; " + kScriptedTimes +
                    "TIMER_FACTOR=1.1 TIMER_SLOW_ONLY=shift clgate gate ../old/pipeline "
                    "../new/pipeline --record --base-env PLAN=../old/plan "
                    "--new-env PLAN=../new/plan --filter=shift"),
              AllOf(Exits(1, "plan.cl:5 is now: "), Says("plan.cl:4 was: ")));
}

TEST_F(RecordedGate, AnEditOfLaterLaunchesIsNeverIdentical) {
  const std::string start =
      "build; buffer t 1024 index; buffer out 1024 empty; launch shift 1024 64 ";
  const auto gate = [&](const std::string& before, const std::string& after) {
    WriteProgram("old", start + before);
    WriteProgram("new", start + after);
    return Shell(
        "clgate record pipeline --out a -- old && clgate record pipeline --out b -- new && " +
        kScriptedTimes + "clgate gate a b --changed-only --json v.json");
  };
  EXPECT_THAT(gate("3 t out 5;", "3 t out 5;"), Exits(0));
  EXPECT_EQ(Judged("total/device_time").at("identical"), true);

  // From the third on, each launch finds its answer there already.
  const std::string then = " t out 5; launch shift 1024 64 ";
  EXPECT_THAT(gate("1" + then + "39 t out 6;", "1" + then + "39 t out 7;"), Exits(3, "not kept"));
  EXPECT_FALSE(Judged("total/device_time").contains("identical"));
  EXPECT_THAT(Gate(), Exits(3, "no download shows"));
  // The second launch of 40 is not kept.
  EXPECT_THAT(gate("40 t out 5;", "1" + then + "1 t out 6; launch shift 1024 64 38 t out 5;"),
              Exits(3, "launches that were not kept"));
}

TEST_F(RecordedGate, HostCodeIsJudgedByCounts) {
  WriteBoth({"launch shift", "roundtrip t; build; buffer spare 1024 empty; launch shift"}, {});
  EXPECT_THAT(Gate(), AllOf(Exits(1, "4 larger, 4 same"),
                            Says("waits from 3 to 5, allocations from 3 to 4"),
                            Not(Says("the same code"))));
  EXPECT_EQ(Judged("total/bytes_from_device").at("new"), 8192);
  Write("clgate.json", R"({"accept": [{"case": "total/.*", "slower": "100%"}]})");
  EXPECT_THAT(Gate("--filter total/builds"), Exits(0, "pass: 1 accepted"));
}

TEST_F(RecordedGate, ACountThatVariesIsHeldToTheRangeOfFiveRuns) {
  WriteProgram("plan", kPlan);
  EXPECT_THAT(Shell(kScriptedTimes + "clgate gate sh sh --record --json v.json --filter=-^total/w "
                                     "-- -c 'echo roundtrip t >> plan; pipeline'"),
              Exits(0, "the base's runs gave 8192 to 24576"));
}

TEST_F(RecordedGate, MoreLaunchesFailTheTotalAlone) {
  WriteBoth({"64 3", "64 4"}, {});
  EXPECT_THAT(Gate("--filter device_time"),
              AllOf(Exits(1, "+25.0%"), Says("launches from 4 to 5")));
}

TEST_F(RecordedGate, PairsRandomInputsAcrossOtherShapesOptionsAndArguments) {
  WriteBoth({"build", "build -DTWO=2", "scale 1024 64 3 a t", "scale 512 16 3 7 t a",
             "shift 1024 64", "shift 1024 0"},
            {"global const float* a, global float* t) { t[I] = 3 * a[I];",
             "int unused, global float* y, global const float* x) { for (int i = 0; i < TWO; ++i) "
             "y[2 * I + i] = 3 * x[2 * I + i];"},
            random_plan_);
  EXPECT_THAT(Gate(), AllOf(Exits(0, "pass: 8 same"), Not(Says("unchecked"))));
}

TEST_F(RecordedGate, AWrongKernelIsNamedAndThoseAfterItAreNot) {
  for (const std::string& plan : {std::string(kPlan), random_plan_}) {
    WriteBoth({}, {"3 * a", "4 * a"}, plan);
    EXPECT_THAT(Gate(),
                AllOf(Exits(3, "broken: 1 broken"), Says(R"({"case": "scale", "changed": true})")));
    EXPECT_EQ(StatusOf("scale"), "broken");
    EXPECT_EQ(Judged("scale").at("change"), 0);
    EXPECT_EQ(StatusOf("shift"), "same");
    EXPECT_EQ(StatusOf("total/device_time"), "same");
  }
  Write("clgate.json", R"({"accept": [{"case": "scale", "changed": true}]})");
  EXPECT_THAT(Gate(), Exits(0, "2 accepted"));
}

TEST_F(RecordedGate, TheToleranceThatItAdvisesPasses) {
  WriteBoth({}, {"3 * a", "3.001f * a"});
  EXPECT_THAT(Gate(), Exits(3, "--tolerance 0.00027 would pass"));
  EXPECT_THAT(Gate("--tolerance 0.00027"), Exits(0, "checked within 0.00027"));
  WriteBoth({}, {"3 * a", "3.00001f * a"});
  EXPECT_THAT(Gate("--tolerance 1e-7"), Exits(3));
}

TEST_F(RecordedGate, AWrongValueFromTheHostIsNotReplacedByTheBases) {
  WriteBoth({"out 5", "out 6"}, {}, Edited(kPlan, {"index", "random"}));
  EXPECT_THAT(Gate(), Exits(3, "another value for 'by'"));
  EXPECT_EQ(StatusOf("total/result"), "changed");
  EXPECT_EQ(StatusOf("shift"), "same");
}

TEST_F(RecordedGate, AKernelThatIsWrongOnlyInALaterLaunchIsBroken) {
  for (const auto& [fill, launches] :
       {std::pair{"index", "8 t out"}, {"random", "8 t out"}, {"index", "7 t out"}}) {
    WriteBoth({"8 t out", launches}, {"+ by", "+ min(by, 3)"},
              Edited(kPlan, {"index", fill, "1 t out 5", "8 t out pass"}));
    EXPECT_THAT(Gate(), Exits(3, "broken: 1 broken")) << fill << launches;
    EXPECT_EQ(StatusOf("shift/launch:5"), "broken");
  }
}

TEST_F(RecordedGate, AFixedTableBesideRandomInputsStaysTheNewSidesOwn) {
  const std::string kernel =
      "kernel void weigh(global const float* a, constant float* w, global float* out) {"
      "  out[get_global_id(0)] = a[get_global_id(0)] + w[1]; }";
  const std::string plan =
      "build; buffer a 64 random; buffer w 4 index; buffer out 64 empty; launch weigh 64 0 1 a w "
      "out; download out";
  WriteProgram("old", plan, kernel);
  WriteProgram("new", Edited(plan, {"4 index", "4 empty"}), kernel);
  EXPECT_THAT(Gate(), Exits(3, "the base uploads 16 bytes"));
}

TEST_F(RecordedGate, HostCodeThatLeavesAnotherResultNeedsAnAcceptance) {
  WriteBoth({"3 a t", "2 a t"}, {});
  EXPECT_THAT(Gate(), Exits(0));
  WriteBoth({"9 t t", "5 t t"}, {},
            Edited(kPlan, {"1 t out 5; download out", "9 t t 5; download t"}));
  EXPECT_THAT(Gate(), Exits(3, R"({"case": "total/result", "changed": true})"));
  Write("clgate.json", R"({"accept": [{"case": "total/result", "changed": true}]})");
  EXPECT_THAT(Gate(), Exits(0));
}

TEST_F(RecordedGate, AKernelMayBeDroppedOnlyIfTheResultStays) {
  WriteBoth({"launch shift 1024 64 1 t out 5;", ""}, {});
  EXPECT_THAT(Gate(), Exits(3, "the base makes launch 1 of shift, and the new side does not"));
  WriteBoth({"launch shift 1024 64 1 t out 5;", ""}, {},
            Edited(kPlan, {"download out", "download t"}));
  EXPECT_THAT(Gate(), Exits(0, "-25.0%"));
}

TEST_F(RecordedGate, GrowthFarBeyondChanceFailsWhereTheBaseVaries) {
  WriteProgram("plan", Edited(kPlan, {"64 3", "64 100"}));
  EXPECT_THAT(Shell(kScriptedTimes +
                    "clgate gate sh sh --record --json v.json --filter=-^total/w --base-env N=1 "
                    "--new-env N=20 -- -c "
                    "'yes \"launch scale 1024 64 $((N * N)) a t; download t\" | head -n $N >> "
                    "plan; pipeline'"),
              Exits(1));
  EXPECT_EQ(StatusOf("total/device_time"), "slower");
  EXPECT_EQ(StatusOf("total/bytes_from_device"), "slower");
}

TEST_F(RecordedGate, AKernelThatAppendsMayDoSoInAnyOrder) {
  const std::string kernel =
      "kernel void pick(global const float* a, global float* out, global int* n) {"
      "  const float x = a[get_global_id(0)]; if (x > 60) out[atomic_inc(n)] = x; }";
  const std::string plan =
      "build; buffer a 1024 index; buffer out 1024 empty; buffer n 1 empty;"
      "launch pick 1024 1024 1 a out n; download out";
  WriteProgram("old", plan, kernel);
  WriteProgram("new", plan, Edited(kernel, {"a[get", "a[1023 - get"}));
  EXPECT_THAT(Gate(), Exits(0));
  WriteProgram("new", plan, Edited(kernel, {"= x; }", "= -x; }"}));
  EXPECT_THAT(Gate(), Exits(3, "sorted out["));
}

TEST_F(RecordedGate, ARetunedKernelIsNotConfirmedByOneThatWritesNothing) {
  const std::vector<std::string> guard = {"out[I] = t[I] + by", "if (isnan(t[I])) out[0] = by"};
  WriteProgram("old", kPlan, Edited(kKernels, guard));
  WriteProgram("new", Edited(kPlan, {"64 3", "128 3"}),
               Edited(Edited(kKernels, guard), {"3 * a", "3 + a"}));
  EXPECT_THAT(Gate(), Exits(3));
  EXPECT_EQ(StatusOf("scale"), "broken");
}

TEST_F(RecordedGate, AFusedKernelIsCheckedOnRandomInputsToo) {
  WriteBoth(fusing_, fused_, random_plan_);
  EXPECT_THAT(Gate(), Exits(0, "-75.0%"));
  WriteBoth(fusing_, {"shift", "fused", "t[I] + by", "4 * t[I] + by"}, random_plan_);
  EXPECT_THAT(Gate(), Exits(3));
}

TEST_F(RecordedGate, AKernelThatNowWritesOutOfBoundsIsNotDropped) {
  WriteBoth({}, {"t[I] = 3 * a[I];", "t[I] = 3 * a[I]; if (I == 0) t[1000] = 3 * a[1000];"},
            Edited(kPlan, {"t 1024", "t 1000", "scale 1024 64", "scale 1000 0", "shift 1024 64",
                           "shift 1000 0"}));
  EXPECT_THAT(Gate("--min-coverage 0%"), Exits(3, "past the end of buffer"));
  EXPECT_EQ(StatusOf("scale"), "broken");
}

TEST_F(RecordedGate, FusingAndSplittingAreJudgedByTheTotal) {
  WriteBoth(fusing_, fused_);
  EXPECT_THAT(Gate(), AllOf(Exits(0, "-75.0%"), Not(Says("warning"))));
  EXPECT_EQ(StatusOf("total/device_time"), "faster");
  EXPECT_THAT(Gate("--base-env PLAN=new --new-env PLAN=old"), Exits(1, "regression: 1 slower"));
  EXPECT_EQ(StatusOf("total/device_time"), "slower");
}

TEST_F(RecordedGate, PartialSumsOfAnotherSizeAreConfirmedByTheirTotal) {
  const std::string kernels =
      "kernel void part(global const float* a, global float* p, int n) { float s = 0;"
      "  for (int i = 0; i < n; ++i) s += a[get_global_id(0) * n + i]; p[get_global_id(0)] = s; }"
      "kernel void sum(global const float* p, global float* s, int n) { for (int i = 0; i < n; "
      "++i) *s += p[i]; }";
  const std::string plan =
      "build; buffer a 1024 index; buffer s 1 empty; buffer p 16 empty; launch part 16 0 1 a p 64;";
  const std::string retuned = Edited(plan, {"p 16", "p 8", "part 16", "part 8", "p 64", "p 128"});
  WriteProgram("old", plan + "launch sum 1 0 1 p s 16; download s", kernels);
  WriteProgram("new", retuned + "launch sum 1 0 1 p s 8; download s", kernels);
  EXPECT_THAT(Gate(), Exits(0, "the results that depend on it match"));
  ASSERT_THAT(Shell("sed -i s/index/random/ old new"), Exits(0));
  EXPECT_THAT(Gate(), Exits(0, "the results that depend on it match"));
  ASSERT_THAT(Shell("sed -i s/random/index/ old"), Exits(0));
  WriteProgram("new", retuned + "launch sum 1 0 1 p s 7; download s", kernels);
  EXPECT_THAT(Gate(), Exits(3, "has other data now"));
}

}  // namespace
}  // namespace clgate::test
