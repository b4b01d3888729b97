// What must hold for any input, tried on seeded random ones.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "gate/history/run_file.hpp"
#include "gate/judge/stored.hpp"
#include "gate/outputs/outputs.hpp"
#include "gate/results/result_json.hpp"
#include "gate/statistics/sign_test.hpp"
#include "gate/statistics/trend.hpp"
#include "io/file.hpp"
#include "protocol/case_name.hpp"
#include "protocol/result_format.hpp"

namespace clgate {
namespace {

class Property : public ::testing::Test {
 protected:
  static constexpr int kTrials = 300;

  size_t Below(size_t end) { return random_() % end; }

  // Of the signs that formats and paths give a meaning to.
  std::string Word() {
    static const std::vector<std::string> kPieces = {
        "a", "B", "7", "..", " ", "\\", "\"",  "'",      "<",      "{",
        "]", "(", "*", "|",  "$", ",",  "NaN", "\u00e9", "\u4e16", "\n"};
    std::string word = "w";
    for (size_t left = Below(6); left > 0; --left) word += kPieces[Below(kPieces.size())];
    return word;
  }

  std::vector<std::string> NameParts() {
    std::vector<std::string> parts = {Word()};
    for (size_t left = Below(5); left > 0; --left) parts.push_back(Word() + ":" + Word());
    return parts;
  }

  static std::string Joined(const std::vector<std::string>& parts) {
    return fmt::format("{}", fmt::join(parts, "/"));
  }

  std::vector<double> Times(size_t count) {
    const double level = std::pow(10, Below(10));
    std::lognormal_distribution<double> noise(0, 0.002 * static_cast<double>(1 + Below(50)));
    std::vector<double> times(count);
    for (double& time : times) time = level * noise(random_);
    return times;
  }

  // Through the text of a file.
  static Results ResultsOf(const std::map<std::string, std::vector<double>>& times,
                           double factor = 1) {
    Json rows = Json::array();
    for (const auto& [name, figures] : times) {
      for (size_t i = 0; i < figures.size(); ++i)
        rows.push_back({{"name", name}, {"real_time", factor * figures[i]}, {"process_index", i}});
    }
    return Results::FromJson(ParseResultJson(ResultText({{"date", "2026-01-01"}}, rows), "text"),
                             "text");
  }

  std::map<std::string, std::vector<double>> Suite() {
    std::map<std::string, std::vector<double>> times;
    for (size_t left = 1 + Below(5); left > 0; --left)
      times[std::to_string(left) + Joined(NameParts())] = Times(1 + Below(5));
    return times;
  }

  std::mt19937_64 random_{1};
  TemporaryFolder folder_;
};

TEST_F(Property, ACaseKeepsItsIdentityAndShardInAnyOrderOfAxes) {
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<std::string> parts = NameParts();
    const std::string name = Joined(parts);
    std::shuffle(parts.begin() + 1, parts.end(), random_);
    const std::string other = Joined(parts) + "/repeats:3/manual_time";
    EXPECT_EQ(CaseIdentity(other), CaseIdentity(name));
    EXPECT_NE(CaseIdentity(name + "/x:1"), CaseIdentity(name));
    const size_t count = 1 + Below(7);
    size_t holders = 0;
    for (size_t index = 1; index <= count; ++index)
      holders += Shard{index, count}.Holds(name) && Shard{index, count}.Holds(other) ? 1 : 0;
    EXPECT_EQ(holders, 1) << name;
  }
}

TEST_F(Property, ANameAsAPatternMatchesOnlyItself) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::string name = Joined(NameParts());
    const std::string other = Joined(NameParts());
    const Pattern pattern(Pattern::Literal(name));
    EXPECT_TRUE(pattern.MatchesWhole(name)) << name;
    EXPECT_EQ(pattern.MatchesWhole(other), other == name) << name << " " << other;
  }
}

TEST_F(Property, ResultsNeverRegressAgainstThemselvesAndTheChangeIsTheirRatio) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const auto times = Suite();
    EXPECT_NE(CompareStored(ResultsOf(times), ResultsOf(times), {})->Code(), ExitCode::kRegression);
    const double factor = 1.06 + static_cast<double>(Below(100)) / 50;
    const Verdict verdict = CompareStored(ResultsOf(times), ResultsOf(times, factor), {});
    ASSERT_EQ(verdict->cases.size(), times.size());
    for (const CaseVerdict& row : verdict->cases) {
      EXPECT_TRUE(times.contains(row.name)) << row.name;
      EXPECT_NEAR(row.change.value_or(0), factor - 1, 1e-9);
      EXPECT_NE(CountsAs(row.status), ExitCode::kPass);
    }
  }
}

TEST_F(Property, SwappingTheSidesOfTheSignTestSwapsSlowerAndFaster) {
  for (int trial = 0; trial < kTrials; ++trial) {
    std::normal_distribution<double> round(0.1 + 0.002 * static_cast<double>(Below(100)), 0.02);
    SignTest forward({std::log(1.01), std::log(1.05)}, 1 + Below(100));
    SignTest backward = forward;
    for (int i = 0; i < 60; ++i) {
      const double slowdown = round(random_);
      if (forward.is_open()) forward.Add(slowdown);
      if (backward.is_open()) backward.Add(-slowdown);
    }
    EXPECT_EQ(forward.decision(), Decision::kSlower);
    EXPECT_EQ(backward.decision(), Decision::kFaster);
    EXPECT_EQ(forward.slowdowns().size(), backward.slowdowns().size());
  }
}

TEST_F(Property, StepsAreInOrderAndDoNotDependOnTheUnit) {
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<double> values;
    for (size_t left = Below(6); left > 0; --left)
      std::ranges::copy(Times(Below(30)), std::back_inserter(values));
    const Trend trend = FindTrend(values, 0.05);
    for (double& value : values) value *= 1024;
    const Trend scaled = FindTrend(values, 0.05);
    ASSERT_EQ(scaled.steps.size(), trend.steps.size());
    for (size_t i = 0; i < trend.steps.size(); ++i) {
      EXPECT_EQ(scaled.steps[i].first_after, trend.steps[i].first_after);
      EXPECT_GT(trend.steps[i].first_after, i == 0 ? 0 : trend.steps[i - 1].first_after);
      EXPECT_LT(trend.steps[i].latest, values.size());
    }
  }
}

TEST_F(Property, AVerdictIsReadAsItWasWritten) {
  for (int trial = 0; trial < kTrials; ++trial) {
    auto times = Suite();
    const Results base = ResultsOf(times);
    times.merge(Suite());
    const std::string text = JsonText(CompareStored(base, ResultsOf(times, 1.1), {}));
    WriteFile(folder_.path() / "v.json", text);
    EXPECT_EQ(JsonText(ReadVerdict(folder_.path() / "v.json")), text);
  }
}

TEST_F(Property, ARunIsStoredInsideTheHistoryAndReadAsItWasWritten) {
  RunStore store(folder_.path());
  for (int trial = 0; trial < kTrials; ++trial) {
    HistoryRun run = HistoryRun::Of(ResultsOf(Suite()), "../" + Joined(NameParts()));
    run.commit = "../" + Word();
    const std::filesystem::path file = store.Add(run).value_or("");
    ASSERT_EQ(file.lexically_normal().parent_path().parent_path(), folder_.path());
    const HistoryRun read = ReadRun(file);
    EXPECT_EQ(std::tie(read.machine, read.commit, read.date),
              std::tie(run.machine, run.commit, run.date));
    ASSERT_EQ(read.readings.size(), run.readings.size());
    for (size_t i = 0; i < run.readings.size(); ++i) {
      EXPECT_EQ(read.readings[i].name, run.readings[i].name);
      EXPECT_NEAR(read.readings[i].value.value_or(0) / run.readings[i].value.value_or(1), 1, 1e-6);
    }
    EXPECT_FALSE(store.Add(read));
  }
}

}  // namespace
}  // namespace clgate
