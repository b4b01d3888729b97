// The causes that a verdict gives for a slower case.

#include "gate/judge/why.hpp"

#include "gate/measure/vectorizer_remarks.hpp"
#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

class Why : public TwoSides {
 protected:
  std::vector<std::string> Causes(const std::string& name = "w/n:100") const {
    std::vector<std::string> causes;
    const nlohmann::json row = Judged(name);
    for (const nlohmann::json& cause : row.at("why"))
      causes.push_back(cause.at("kind").get<std::string>() + ": " +
                       cause.at("text").get<std::string>());
    return causes;
  }
};

TEST_F(Why, NamesTheKernelThatTookTheTimeAndItsLines) {
  const std::string step = R"(", "args": ["in", "out", {"int": "n"}], "global": 128, "local": 64})";
  const std::string steps =
      R"({"steps": [{"kernel": "first)" + step + R"(, {"kernel": "twice)" + step + "]}";
  WriteSide("base", steps, Kernel("", "first") + Kernel(kRight));
  WriteSide("new", steps,
            Kernel("int SLOW;", "first") + Kernel("if (i < n) out[i] = in[i] + in[i];"));
  EXPECT_THAT(Shell(kScriptedTimes + "TIMER_SLOW_ONLY=twice clgate gate base new --json v.json "
                                     "--markdown v.md --html v.html --keep kept"),
              Exits(1, "- twice has 100% of the kernels' extra time: 100 us to 200 us, +100.0%"));
  EXPECT_THAT(Causes().at(1),
              AllOf(HasSubstr("source: k.cl:2 is now: "), HasSubstr("in[i] + in[i]")));
  EXPECT_THAT(Read("v.md"), HasSubstr("+100.0%`<br>`k.cl:2 is now"));
  EXPECT_THAT(Read("v.html"), AllOf(HasSubstr("k.cl:2 is now"), Not(HasSubstr("k.cl:1 is now"))));
  EXPECT_THAT(Shell("clgate merge v.json"), Says("- k.cl:2 is now"));
  EXPECT_THAT(Shell("ls kept/*/new/twice-*.so && diff kept/*/base/twice.cl kept/*/new/twice.cl"),
              Exits(1, "in[i] + in[i]"));
}

TEST_F(Why, LeavesOutTheKernelsOfTheCheck) {
  const std::string check = R"({"check": {"against": null, "steps": [{"kernel": "plain",
      "args": ["in", "out", {"int": "n"}], "global": 128, "local": 64}]}})";
  WriteSide("base", check, Kernel(kRight, "plain") + Kernel(kRight));
  WriteSide("new", check,
            Kernel(kRight, "plain") + Kernel("int SLOW; if (i < n) out[i] = in[i] + in[i];"));
  EXPECT_THAT(Gate(), Exits(1));
  EXPECT_THAT(Causes().at(0), AllOf(HasSubstr("source: "), HasSubstr("in[i] + in[i]")));
}

TEST(LongOptions, AreCutToTheWordsThatDiffer) {
  const auto cause = [](const std::string& base, const std::string& next) {
    const auto built_with = [](const std::string& options) {
      KernelFacts kernel{"k"};
      kernel.program = "k";
      kernel.options = options + " -cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only -DN=4";
      return std::vector{kernel};
    };
    return KernelChanges(built_with(base), built_with(next)).at(0).text;
  };
  EXPECT_EQ(cause("-w -DA=1", "-w -DA=2"),
            "k is built with '... -DA=2 ...', and was with '... -DA=1 ...'");
  EXPECT_EQ(cause("-w", "-g -w"), "k is built with '-g ...', and was with '...'");
}

TEST_F(Why, SaysSoWhenNothingDiffers) {
  WriteSide("base");
  EXPECT_THAT(Gate("base base --new-env TIMER_NS=200000"), Exits(1));
  EXPECT_THAT(Causes(), ElementsAre(HasSubstr("nothing: nothing differs in its kernels' sources")));
}

TEST_F(Why, ComesFromStoredFiguresAndTheHistoryToo) {
  const auto with_groups_of = [&](const std::string& side, const std::string& size) {
    WriteSide(
        side,
        R"({"steps": [{"kernel": "twice", "args": ["in", "out", {"int": "n"}], "global": 128, "local": )" +
            size + "}]}");
  };
  with_groups_of("base", "64");
  with_groups_of("new", "2");
  const std::string run = " --processes 1 -- --benchmark_dry_run";
  ASSERT_THAT(Shell(kScriptedTimes + "clgate run base --out a.json" + run +
                    " && TIMER_NS=200000 clgate run new --out b.json" + run),
              Exits(0));
  EXPECT_EQ(ReadJson("a.json")["benchmarks"][0].at("kernel.twice_ns"), 100'000);
  const std::string cause = "- twice runs 128 in groups of 2, and ran 128 in groups of 64";
  EXPECT_THAT(Shell("clgate compare a.json b.json"), Exits(1, cause));
  EXPECT_THAT(
      Shell("for day in $(seq 10 29); do clgate history add --commit c$day --date 2026-01-$day "
            "$([ $day -lt 20 ] && echo a || echo b).json; done; clgate history steps"),
      Exits(0, cause));
}

using RegressionExamples = Why;

// The times are scripted, so this tests what is read of the code.
TEST_F(RegressionExamples, AreExplainedInTheFirstLines) {
  ASSERT_THAT(
      Shell(kScriptedTimes + "clgate gate --json v.json --new-env TIMER_NS=200000 '" SOURCE_FOLDER
                             "/examples/regressions/base' '" SOURCE_FOLDER
                             "/examples/regressions/new' -- --device cpu"),
      Exits(1, "9 slower, 1 skipped"));
  for (const auto& [name, cause] : {std::pair{"private_array", "(k + first) % 16"},
                                    {"strided", "i % 2048 * 2048"},
                                    {"vectorization", "vectorization: "},
                                    {"double_literal", "x * 0.9 + 0.1f"},
                                    {"dropped_option", "was with '-cl-fast-relaxed-math'"},
                                    {"work_group", "in groups of 2, and"},
                                    {"local_memory", "48640 bytes of local memory, and had 512"},
                                    {"more_launches", "launched 16 times"}}) {
    std::vector<std::string> first = Causes(name);
    first.resize(3);
    EXPECT_THAT(first, ::testing::Contains(HasSubstr(cause))) << name;
  }
  EXPECT_THAT(Causes("slow_stage"), ::testing::Contains(HasSubstr("k < 64")));
}

TEST(VectorizerRemarks, CountALoopOnceWithOrWithoutItsReason) {
  using ::testing::FieldsAre;
  const std::string bare = "<unknown>:0:0: loop not vectorized";
  const std::string reasoned = bare + ": call instruction cannot be vectorized";
  const std::string done = "<unknown>:0:0: vectorized loop (vectorization width: 8)";
  // PoCL 3 prints nothing between its remarks, and PoCL 7 a line break.
  for (const std::string end : {"", "\n"}) {
    const auto loops_in = [&](const std::vector<std::string>& remarks) {
      std::string text;
      for (const std::string& remark : remarks) text += remark + end;
      return ScalarLoopsIn(text);
    };
    EXPECT_THAT(loops_in({done}), FieldsAre(0, ""));
    EXPECT_THAT(loops_in({bare, done, bare + " (Force=true)"}), FieldsAre(2, ""));
    EXPECT_THAT(loops_in({bare, reasoned, bare, reasoned, bare + ": another reason", bare}),
                FieldsAre(3, "call instruction cannot be vectorized"));
  }
}

TEST(WhySlower, NamesALoopThatStaysScalarForNoGivenReason) {
  SideEvidence base{{{"scale", 1}}, {{"scale", 1.0}}}, next = base;
  base.scalar_loops = 0;
  next.scalar_loops = 1;
  EXPECT_EQ(WhySlower({base, next}, "median_ns", {}).back().text,
            "the compiler could not vectorise 1 loop, against 0 before");
}

TEST(WhySlower, ComparesARenamedKernelWithItsFormerSelf) {
  const auto side = [](const std::string& name, const std::string& source) {
    return SideEvidence{{{name, 1}}, {{name, 1.0}}, true, {{name, source}}};
  };
  const std::vector<Cause> causes =
      WhySlower({side("old", "a;"), side("new", "b;")}, "median_ns", {});
  ASSERT_EQ(causes.size(), 3);
  EXPECT_EQ(causes[0].text, "new is launched in place of old");
  EXPECT_EQ(causes[1].kind, Cause::Kind::kSource);
}

}  // namespace
}  // namespace clgate::test
