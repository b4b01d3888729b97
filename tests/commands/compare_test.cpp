#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class Compare : public Sandbox {
 protected:
  Finished Run(const std::string& flags = "") const {
    return Shell("clgate compare a.json b.json --json v.json " + flags);
  }

  void WriteRows(const std::string& name, const std::string& rows) const {
    Write(name, R"({"context": {}, "benchmarks": [)" + rows + "]}");
  }

  void Measure(const std::string& settings, const std::string& flags) const {
    Shell(settings + " $TOY --benchmark_min_time=2x --benchmark_out=" + flags);
  }
};

TEST_F(Compare, ASlowerResultFails) {
  WriteTimes("a.json", {{"x", {100, 101, 99}}, {"y", {100, 101, 99}}, {"z", {100, 101, 99}}});
  WriteTimes("b.json", {{"x", {50, 50.5, 49.5}}, {"y", {120, 121.2, 118.8}}, {"z", {99, 100, 99}}});
  EXPECT_THAT(Run(), Exits(1, "regression: 1 slower, 1 faster, 1 same"));
  const nlohmann::json verdict = ReadJson("v.json");
  EXPECT_EQ(verdict["schema"], 1);
  EXPECT_EQ(verdict["verdict"], "regression");
  const nlohmann::json& worst = verdict["cases"][0];
  EXPECT_EQ(worst["name"], "y");
  EXPECT_NEAR(worst["change"], 0.2, 1e-12);
  EXPECT_LT(worst["interval"][0], worst["change"]);
  EXPECT_GT(worst["interval"][1], worst["change"]);
  EXPECT_THAT(Run("--threshold 40%"), Exits(0));
  EXPECT_THAT(Run("--filter 'x|z'"), Exits(0));
}

TEST_F(Compare, NoiseIsUndecidedAndNoPass) {
  WriteTimes("a.json", {{"x", {100, 150, 80}}});
  WriteTimes("b.json", {{"x", {160, 90, 120}}});
  EXPECT_THAT(Run(), Exits(4));
  EXPECT_THAT(Run("--undecided warn"), Exits(0, "warning"));
  EXPECT_EQ(ReadJson("v.json")["verdict"], "undecided");
}

TEST_F(Compare, BrokenOutranksRegressionWhichOutranksUndecided) {
  WriteTimes("a.json", {{"noisy", {100, 150, 80}}, {"slow", {100}}, {"gone", {1}}});
  WriteTimes("b.json", {{"noisy", {160, 90, 120}}, {"slow", {400}}, {"fresh", {1}}});
  EXPECT_THAT(Run("--undecided warn"), Exits(3));
  EXPECT_THAT(Statuses(), ElementsAre(Pair("fresh", "added"), Pair("gone", "missing"),
                                      Pair("noisy", "undecided"), Pair("slow", "slower")));
  EXPECT_NEAR(ReadJson("v.json")["geomean_change"], std::sqrt(4 * std::cbrt(1.44)) - 1, 1e-12);
  EXPECT_THAT(Run("--filter -gone --undecided warn"), Exits(1));
}

TEST_F(Compare, ComparingNothingIsBroken) {
  WriteTimes("a.json", {{"x", {100}}});
  WriteTimes("b.json", {{"x", {100}}});
  EXPECT_THAT(Run(), Exits(0, "the threshold alone decides"));
  EXPECT_THAT(Run("--filter y"),
              AllOf(Exits(3, "No case matches 'y'"), Not(Says("Nothing was compared"))));
  EXPECT_THAT(Run("--filter '*x'"), Exits(2, "write .* for any text"));
  EXPECT_THAT(Shell("clgate compare a.json --families x typo"), Exits(3, "No case matches 'typo'"));
  EXPECT_THAT(Shell("clgate merge a.json"), Exits(2, "these are results"));
  EXPECT_THAT(Run("--metric mistyped_ns"), Exits(3, "Nothing was compared on mistyped_ns"));
}

TEST_F(Compare, EachCounterHasItsOwnDirection) {
  WriteRows("a.json", R"({"name": "x", "real_time": 1, "bytes_per_second": 100, "score": 10})");
  WriteRows("b.json", R"({"name": "x", "real_time": 1, "bytes_per_second": 50, "score": 20})");
  EXPECT_THAT(Run(), Exits(0));
  EXPECT_THAT(Run("--metric real_time --metric bytes_per_second"), Exits(1, "-50.0%"));
  EXPECT_THAT(Run("--metric score"), Exits(1));
  EXPECT_THAT(Run("--metric score:higher"), Exits(0, "1 faster"));
}

TEST_F(Compare, ZeroAndNaNDivideNothingAndNeverPass) {
  WriteRows("a.json", R"({"name": "x", "real_time": 0}, {"name": "y", "real_time": 1})");
  WriteRows("b.json", R"({"name": "x", "real_time": 5}, {"name": "y", "real_time": NaN})");
  EXPECT_THAT(Run(), Exits(3));
  EXPECT_THAT(Statuses(), ElementsAre(Pair("x", "undecided"), Pair("y", "broken")));
  EXPECT_EQ(Judged("x")["change"], nullptr);
}

TEST_F(Compare, UnitsAndTheOrderOfAxesDoNotMatter) {
  WriteRows("a.json", R"({"name": "x/n:1/m:2/manual_time", "real_time": 2, "time_unit": "ms"})");
  WriteRows("b.json",
            R"({"name": "x/m:2/n:1/iterations:5", "real_time": 2000, "time_unit": "us"})");
  EXPECT_THAT(Run(), Exits(0));
  EXPECT_EQ(Judged("x/m:2/n:1")["base"], 2e6);
}

TEST_F(Compare, FilesAsPeopleSaveThemGiveTheSameVerdict) {
  WriteTimes("a.json", {{"x", {100, 101}}});
  WriteTimes("clean.json", {{"x", {200, 201}}});
  ASSERT_THAT(Shell("clgate compare a.json clean.json --json clean-verdict.json"), Exits(1));
  for (const std::string save :
       {R"(sed 's/$/\r/' clean.json)", R"(printf '\357\273\277'; cat clean.json)",
        "echo 'starting {pid 7}'; cat clean.json; echo done"}) {
    ASSERT_THAT(Shell("(" + save + ") > b.json"), Exits(0));
    EXPECT_THAT(Run(), Exits(1)) << save;
    EXPECT_EQ(Judged("x")["interval"], ReadJson("clean-verdict.json")["cases"][0]["interval"]);
  }
}

TEST_F(Compare, AnUnreadableFileIsNamedWithTheCause) {
  WriteTimes("a.json", {{"x", {100, 101}}});
  for (const auto& [save, message] : std::map<std::string, std::string>{
           {"head -c 70 a.json", "b.json: the run did not finish"},
           {"true", "the file is empty"},
           {"echo '{\"cases\": []}'", "not a Google Benchmark result"},
           {"iconv -t UTF-16 a.json", "UTF-16"},
           {"cat a.json a.json", "more than one run"},
           {R"(sed 's/100.0/"fast"/' a.json)", "benchmarks[0]: real_time is not a number"}}) {
    Shell(save + " > b.json");
    EXPECT_THAT(Run(), Exits(2, message));
  }
  EXPECT_THAT(Shell("clgate compare a.json absent.json"), Exits(2, "cannot read absent.json"));
}

TEST_F(Compare, AnotherDeviceIsRefusedAndAnotherDriverIsReported) {
  WriteTimes("a.json", {{"x", {100}}}, {{"device", "abc"}, {"driver", "1"}});
  WriteTimes("b.json", {{"x", {100}}}, {{"device", "xyz"}, {"driver", "1"}});
  EXPECT_THAT(Run(), Exits(2, "another device"));
  EXPECT_THAT(Run("--allow-other-device"), Exits(0));
  WriteTimes("b.json", {{"x", {100}}}, {{"device", "abc"}, {"driver", "2"}});
  EXPECT_THAT(Run(), Exits(0, "The driver changed from 1 to 2"));
  EXPECT_EQ(ReadJson("v.json")["new"]["driver"], "2");
}

TEST_F(Compare, OnlySelectedCasesCanBeMissing) {
  Measure("", "a.json");
  Measure("", "b.json --benchmark_filter=alpha");
  EXPECT_THAT(Run(), Exits(0, "pass: 1 same"));
  Measure("TOY_FAULT=skip", "b.json");
  EXPECT_THAT(Run(), Exits(3, "it ran in the base, and is skipped now"));
  EXPECT_THAT(Shell("clgate compare b.json b.json"), Exits(0, "2 same, 1 skipped"));
}

TEST_F(Compare, OtherWorkUnderOneNameIsChanged) {
  Measure("", "a.json");
  Measure("TOY_FAULT=resize", "b.json");
  EXPECT_THAT(Run(), Exits(3, "1 changed, 2 same"));
  Measure("", "b.json --cache cold");
  EXPECT_THAT(Run(), Exits(3, "the cache was warm and is now cold"));
}

TEST_F(Compare, ACaseThatBeganToFailIsNotFaster) {
  Measure("", "a.json");
  Measure("TOY_FAULT=wrong", "b.json");
  EXPECT_THAT(Run(), Exits(3, "1 broken, 2 same; geometric mean +0.0%"));
  EXPECT_THAT(Shell("clgate compare b.json a.json"), Exits(0, "1 fixed"));
}

TEST_F(Compare, AFolderHoldsOneFileForEachProcess) {
  for (const double time : {100, 101, 102}) {
    WriteTimes("a/" + std::to_string(time) + ".json", {{"x", {time}}});
    WriteTimes("b/" + std::to_string(time) + ".json", {{"x", {2 * time}}});
  }
  EXPECT_THAT(Shell("clgate compare a b"), Exits(1, "by process"));
}

}  // namespace
}  // namespace clgate::test
