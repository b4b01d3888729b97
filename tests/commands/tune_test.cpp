#include "tests/recording/pipeline_sandbox.hpp"
#include "tests/workload_files/workload_sandbox.hpp"

namespace clgate::test {
namespace {

using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

std::map<std::string, std::string> PlacingsIn(const nlohmann::json& size) {
  std::map<std::string, std::string> placings;
  for (const nlohmann::json& tuned : size["cases"]) placings[tuned["name"]] = tuned["status"];
  return placings;
}

class Tune : public WorkloadSandbox {
 protected:
  // Each body is a configuration, with a source of its own.
  Finished RaceOf(const std::map<std::string, std::string>& bodies, const std::string& patch = "{}",
                  const std::string& flags = "") const {
    nlohmann::json file = nlohmann::json::parse(patch);
    file["sources"] = "{v}.cl";
    for (const auto& [name, body] : bodies) {
      file["axes"]["v"].push_back(name);
      Write(name + ".cl", Kernel("if (i < n) " + body));
    }
    WriteWorkload(file.dump());
    return Shell(kScriptedTimes + "clgate tune w.json --json t.json " + flags);
  }
  nlohmann::json Size(size_t index = 0) const { return ReadJson("t.json")["sizes"].at(index); }

  static constexpr const char* kRight = "out[i] = 2 * in[i];";
  static constexpr const char* kSlow = "out[i] = 2 * in[i]; /* SLOW */";
  static constexpr const char* kWrong = "out[i] = in[i];";
  static constexpr const char* kNoCheck = R"({"check": null})";
};

TEST_F(Tune, NamesTheBestAndItsTiesForEachSize) {
  EXPECT_THAT(RaceOf({{"a", kSlow}, {"b", kRight}, {"c", kRight}, {"d", kWrong}, {"e", "oops"}},
                     R"({"axes": {"n": [100, 200]}})", "--html t.html"),
              AllOf(Exits(0, "2 of 2 sizes with a winner"), Says("+100.0% to +100.0%"),
                    Says("wrong result: out[0]"), Says("undeclared identifier 'oops'")));
  EXPECT_EQ(Size(1)["name"], "w/n:200");
  EXPECT_THAT(Size(1)["best"], UnorderedElementsAre("w/n:200/v:b", "w/n:200/v:c"));
  const auto placings = PlacingsIn(Size(1));
  EXPECT_EQ(placings.at("w/n:200/v:a"), "slower");
  EXPECT_EQ(placings.at("w/n:200/v:d"), "broken");
  EXPECT_EQ(placings.at("w/n:200/v:e"), "skipped");
  EXPECT_THAT(Read("t.html"), HasSubstr("w/n:200/v:b"));
}

TEST_F(Tune, WithoutACheckTheMajorityDecidesWithinTheTolerance) {
  EXPECT_THAT(RaceOf({{"a", kSlow}, {"b", "out[i] = 2.000001f * in[i]; /* SLOW */"}, {"c", kWrong}},
                     kNoCheck),
              Exits(0, "its output is not that of most others"));
  EXPECT_THAT(Size()["best"], UnorderedElementsAre("w/n:100/v:a", "w/n:100/v:b"));
  EXPECT_THAT(RaceOf({{"a", kSlow}, {"c", kWrong}}, kNoCheck), Exits(3, "none has a majority"));
  EXPECT_THAT(Size()["best"], IsEmpty());
  EXPECT_THAT(Shell("clgate-bench --workload w.json --benchmark_min_time=3x"),
              Says("none, since their outputs differ"));
}

TEST_F(Tune, NamesNoneThatWritesNothingOrIsWrongNowAndThen) {
  EXPECT_THAT(RaceOf({{"a", kSlow}, {"b", kSlow}, {"c", ";"}, {"d", ";"}, {"e", ";"}}, kNoCheck),
              Exits(0, "not all written"));
  EXPECT_THAT(Size()["best"], UnorderedElementsAre("w/n:100/v:a", "w/n:100/v:b"));

  const auto kernel = [](const std::string& factor) {
    return "kernel void twice(global float* out, global uint* count) { uint launch = ++*count; "
           "*out = " +
           factor + "; }";
  };
  WriteWorkload(R"({"sources": "{v}.cl", "axes": {"n": 1, "v": ["a", "b"]},
      "buffers": {"in": null, "count": {"type": "uint", "count": 1}},
      "steps": {"kernel": "twice", "args": ["out", "count"], "global": 1}})");
  Write("a.cl", kernel("2 /* SLOW */"));
  Write("b.cl", kernel("launch % 16 == 15 ? 3 : 2"));
  EXPECT_THAT(Shell(kScriptedTimes + "clgate tune w.json --json t.json"), Exits(0, "wrong result"));
  EXPECT_THAT(Size()["best"], ElementsAre("w/n:1/v:a"));
}

TEST_F(Tune, RacesNoMacroThatHasNoEffect) {
  const std::string tune = kScriptedTimes + "clgate tune w.json --axis STEP=1,7 --json t.json";
  WriteWorkload(R"({"options": "-DSTEP=1"})");
  EXPECT_THAT(Shell(tune), Exits(2, "no source uses the macro STEP"));
  Write("k.cl", "#define STEP 1\n" + std::string(kTwice));
  EXPECT_THAT(Shell(tune), Exits(0, "the source redefines STEP, so -DSTEP=7 has no effect"));
  EXPECT_THAT(Size()["best"], ElementsAre("w/n:100/STEP:1"));
  Write("k.cl", "#ifndef STEP\n#define STEP 1\n#endif\n" + std::string(kTwice));
  EXPECT_THAT(Shell(tune), AllOf(Exits(0), Not(Says("no effect"))));
}

TEST_F(Tune, HoldsConfigurationsToOneReference) {
  const std::string self = R"({"check": {"expect": null, "buffers": "out", "steps":
      {"kernel": "twice", "args": ["in", "out", {"int": "n"}], "global": "n"}}})";
  EXPECT_THAT(RaceOf({{"a", kSlow}, {"b", kSlow}, {"c", kWrong}}, self),
              Exits(0, "not that of most others"));
  EXPECT_THAT(Size()["best"], UnorderedElementsAre("w/n:100/v:a", "w/n:100/v:b"));
  EXPECT_THAT(Shell("clgate-bench --workload w.json --benchmark_min_time=3x"),
              Says("v:c with another output"));
  EXPECT_THAT(RaceOf({{"a", ";"}, {"b", ";"}}, kNoCheck), Exits(3));
  EXPECT_THAT(Shell("clgate-bench --workload w.json --benchmark_min_time=3x"),
              Exits(3, "the check proves nothing"));
}

TEST_F(Tune, SkipsWhatDoesNotDivideOrFit) {
  WriteWorkload(R"({"axes": {"n": "1Mi", "wg": [64, 100, "1Mi"]},
      "steps": {"kernel": "twice", "args": ["in", "out", {"int": "n"}], "global": "n", "local": "wg"}})");
  EXPECT_THAT(Shell("clgate tune w.json --json t.json"),
              AllOf(Exits(0, "does not divide"), Says("is above this device's")));
  EXPECT_THAT(Size()["best"], ElementsAre("w/n:1048576/wg:64"));
  EXPECT_EQ(Size()["cases"].size(), 3);
}

TEST_F(Tune, RefusesWhatItCannotRace) {
  WriteWorkload();
  EXPECT_THAT(Shell("clgate tune w.json"), Exits(2, "nothing to race"));
  EXPECT_THAT(Shell("clgate tune w.json --axis TILE=1,2"), Exits(2, "the choices are n, wg"));
  EXPECT_THAT(Shell("clgate tune w.json --axis wg=big"), Exits(2, "write 64, 16x16"));
  EXPECT_THAT(Shell("clgate tune plain-benchmark"), Exits(2, "neither take turns"));
  EXPECT_THAT(RaceOf({{"a", kRight}, {"b", kRight}}, R"({"buffers": {"in": {"cuont": 1}}})"),
              Exits(2, "cuont"));
  EXPECT_THAT(RaceOf({{"a", kRight}, {"b", kSlow}}, "{}", "--budget 1ms"), Exits(4, "none yet"));
  EXPECT_THAT(Size()["best"], IsEmpty());
}

using TuneRecording = PipelineSandbox;

TEST_F(TuneRecording, VariesTheWorkGroupAndAMacro) {
  WriteProgram("plan", Edited(kPlan, {"build", "build -DSTEP=1"}),
               Edited(kKernels, {"3 * a[I]", "(STEP < 3 ? 3 : 4) * a[I]"}));
  EXPECT_THAT(Shell(kScriptedTimes + "clgate tune pipeline --record --filter scale --json t.json "
                                     "--axis wg=32,100 --axis STEP=2,3 -- plan"),
              Exits(0, "work-groups of 100 do not divide the global size 1024"));
  EXPECT_THAT(
      PlacingsIn(ReadJson("t.json")["sizes"].at(0)),
      ElementsAre(Pair("scale/STEP:2/wg:100", "skipped"), Pair("scale/STEP:2/wg:32", "best"),
                  Pair("scale/STEP:3/wg:100", "skipped"), Pair("scale/STEP:3/wg:32", "broken")));
}

}  // namespace
}  // namespace clgate::test
