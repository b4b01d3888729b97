#include <cmath>
#include <random>

#include "tests/history/history_sandbox.hpp"

namespace clgate::test {
namespace {

using HistorySteps = HistorySandbox;

TEST_F(HistorySteps, NameTheCommitRangeAndTheSize) {
  AddRuns(5, {{"a", {100}}, {"b", {100}}});
  AddRuns(5, {{"a", {108}}, {"b", {100}}});
  EXPECT_THAT(Steps(), Exits(0, "c4..c5 2026-01-06 slower +8.0% 100 ns to 108 ns a"));
  const nlohmann::json steps = ReadJson("s.json")["steps"];
  ASSERT_EQ(steps.size(), 1);
  EXPECT_EQ(steps[0]["name"], "a");
  EXPECT_EQ(steps[0]["machine"], "chip--host");
  EXPECT_EQ(steps[0]["last_before"], "c4");
  EXPECT_EQ(steps[0]["first_after"], "c5");
  EXPECT_NEAR(steps[0]["change"], 0.08, 1e-9);
  EXPECT_EQ(steps[0]["driver_changed"], false);
}

TEST_F(HistorySteps, ComeFromNoOutlierDirtyRunOrOtherMachine) {
  AddRuns(4, {{"a", {100}}});
  AddRuns(1, {{"a", {900}}});
  AddRuns(4, {{"a", {100}}});
  AddRuns(5, {{"a", {200}}}, {{"dirty", true}});
  AddRuns(5, {{"a", {300}}}, {{"device", "Other"}});
  EXPECT_THAT(Steps(), AllOf(Says("chip--host: 14 runs, 1 case, no lasting change"),
                             Says("other--host: 5 runs, 1 case, no lasting change")));
}

TEST_F(HistorySteps, AreGroupedAndMarkedAtADriverChange) {
  AddRuns(4, {{"a", {100}}, {"b", {100}}, {"c", {100}}});
  AddRuns(6, {{"a", {150}}, {"b", {80}}, {"c", {100}}}, {{"driver", "2.0"}});
  AddRuns(4, {{"a", {150}}, {"b", {80}}, {"c", {120}}}, {{"driver", "2.0"}});
  EXPECT_THAT(Steps(), Says("2 cases moved together. The driver changed from 1.0 to 2.0."));
  std::vector<std::string> found;
  const nlohmann::json listed = ReadJson("s.json");
  for (const nlohmann::json& step : listed["steps"]) {
    found.push_back(step["name"].get<std::string>() + step["group"].dump() +
                    step["driver_changed"].dump());
  }
  EXPECT_THAT(found, ElementsAre("a1true", "b1true", "c2false"));
}

TEST_F(HistorySteps, OfManyNoisyCasesStayOneGroup) {
  std::mt19937_64 random(1);
  std::student_t_distribution<double> noise(3);
  for (int run = 0; run < 100; ++run) {
    std::map<std::string, std::vector<double>> times;
    for (int i = 0; i < 100; ++i) {
      times["k" + std::to_string(i)] = {(run < 50 ? 100 : 107) * std::exp(0.02 * noise(random))};
    }
    AddRuns(1, times, {{"driver", run < 50 ? "1.0" : "2.0"}});
  }
  EXPECT_THAT(Steps(), Says("c49..c50 2026-02-23"));
  int marked = 0;
  int unsure = 0;
  const nlohmann::json listed = ReadJson("s.json");
  for (const nlohmann::json& step : listed["steps"]) {
    marked += step["driver_changed"] == true ? 1 : 0;
    unsure += step["range"][0] != step["last_before"] ? 1 : 0;
  }
  EXPECT_GE(marked, 90);
  EXPECT_GE(unsure, 10);
}

TEST_F(HistorySteps, OfOneDayFollowTheTimesOfTheirRuns) {
  AddRuns(6, {{"a", {100}}});
  AddRuns(6, {{"a", {150}}});
  EXPECT_THAT(Shell("clgate history add runs/* --date 2026-03-01 && clgate history steps"),
              AllOf(Says("c5..c6"), Not(Says("warning"))));
  EXPECT_THAT(Shell("sed -i s/2026-01-../2026-03-01/ runs/*; rm -r results; clgate history add "
                    "runs/* && clgate history steps"),
              AllOf(Says("12 runs"), Says("in no known order")));
}

TEST_F(HistorySteps, AreNotSilentAboutAFailedCaseOrAMistypedFilter) {
  Write(
      "runs/0.json",
      R"({"context": {"date": "2026-01-01", "device": "d"}, "benchmarks": [{"name": "a", "error_occurred": true}]})");
  EXPECT_THAT(Steps(), Exits(0, "1 case failed in the last run"));
  EXPECT_THAT(Shell("clgate history steps --filter b"), Exits(2, "no case matches 'b'"));
}

TEST_F(HistorySteps, SpanTheRunsThatACaseMissed) {
  AddRuns(4, {{"a", {100}}, {"b", {1}}});
  AddRuns(3, {{"b", {1}}});
  AddRuns(4, {{"a", {200}}, {"b", {1}}});
  EXPECT_THAT(Steps(), Says("c3..c7"));
}

TEST_F(HistorySteps, ARenamedFamilyKeepsItsPastAfterTheEntryIsGone) {
  AddRuns(4, {{"blur/size:4", {100}}});
  AddRuns(4, {{"box/size:4", {200}}});
  Write("clgate.json", R"({"accept": [{"family": "box", "was": "blur"}]})");
  EXPECT_THAT(Steps(), AllOf(Says("8 runs, 1 case"), Says("+100.0% 100 ns to 200 ns box/size:4")));
  EXPECT_THAT(Shell("rm clgate.json; clgate history steps"), Says("8 runs, 1 case"));
}

TEST_F(HistorySteps, SmallChangesThatAddUpAreCreep) {
  for (int step = 0; step < 10; ++step) AddRuns(4, {{"a", {100.0 + step}}});
  EXPECT_THAT(Steps(), Says("Creep"));
  const nlohmann::json listed = ReadJson("s.json");
  EXPECT_EQ(listed["steps"].size(), 0);
  EXPECT_NEAR(listed["creep"].at(0)["change"], 0.09, 0.015);
  EXPECT_THAT(Shell("clgate history steps --threshold 20%"), Says("no lasting change"));
  AddRuns(4, {{"a", {100}}});
  EXPECT_THAT(Steps(), AllOf(Says("faster -8.3%"), Not(Says("Creep"))));
}

TEST_F(HistorySteps, OfABackfillFollowTheCommitsEvenWithinASecond) {
  AddRuns(4, {{"a", {200}}});
  AddRuns(4, {{"a", {100}}});
  EXPECT_THAT(
      Shell("git init -q; for i in 0 1 2 3 4 5 6 7; do "
            "GIT_COMMITTER_DATE=2025-01-01T00:00:00Z git commit -q --allow-empty -m edit$i; done;"
            "for i in 0 1 2 3 4 5 6 7; do clgate history add runs/$i.json --commit HEAD~$i; done;"
            "clgate history steps"),
      AllOf(Says("edit4 slower +100.0%"), Not(Says("warning"))));
}

TEST_F(HistorySteps, FailANightlyJobOnceAndOnlyForTheWorse) {
  const auto nightly = [&](const std::string& flags = "") {
    Steps();
    return Shell("clgate history steps --fail-on-new --json s.json " + flags);
  };
  EXPECT_THAT(nightly(), Exits(2, "no new run to judge"));
  AddRuns(5, {{"a", {100}}, {"b", {100}}});
  EXPECT_THAT(nightly(), Exits(4, "nothing was judged"));
  AddRuns(2, {{"a", {150}}, {"b", {100}}});
  EXPECT_THAT(nightly(), Exits(0, "0 new changes"));
  AddRuns(1, {{"a", {150}}, {"b", {50}}});
  EXPECT_THAT(nightly(), Exits(1, "a (new)"));
  EXPECT_EQ(ReadJson("s.json")["steps"][0]["new"], true);
  AddRuns(2, {{"a", {150}}, {"b", {50}}});
  EXPECT_THAT(nightly(), Exits(0, "faster -50.0%"));
  EXPECT_THAT(nightly("--since 2026-01-06"), Exits(1, "1 new change for the worse"));
  EXPECT_THAT(nightly("--since 2027-01-01"), Exits(2, "no new run to judge"));
  for (int run = 0; run < 30; ++run) AddRuns(1, {{"a", {150}}, {"b", {50 + 0.2 * run}}});
  EXPECT_THAT(nightly("--since 2026-01-11"), Exits(1, "b (new; over"));
}

TEST_F(HistorySteps, AreNewRightAfterAnotherAndFromZero) {
  AddRuns(8, {{"a", {100}}, {"b", {0}}});
  AddRuns(2, {{"a", {110}}, {"b", {0}}});
  AddRuns(3, {{"a", {200}}, {"b", {4}}});
  Steps();
  EXPECT_THAT(Shell("clgate history steps --fail-on-new"),
              AllOf(Exits(1, "110 ns to 200 ns a (new)"), Says("to 4.00 ns b (new)")));
}

TEST_F(HistorySteps, GoOnUnderAnOlderNameForOneBoardAlone) {
  AddRuns(3, {{"a", {100}}}, {{"device", "gfx1100"}});
  Steps();
  AddRuns(3, {{"a", {200}}}, {{"device", "gfx1100"}, {"board", "XTX"}});
  EXPECT_THAT(Steps(), Says("gfx1100--host: 6 runs"));
  AddRuns(1, {{"a", {300}}}, {{"device", "gfx1100"}, {"board", "XT"}});
  EXPECT_THAT(Steps(), AllOf(Says("gfx1100--host: 6 runs"), Says("gfx1100-xt--host: 1 run")));
}

}  // namespace
}  // namespace clgate::test
