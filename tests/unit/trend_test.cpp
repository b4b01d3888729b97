#include "gate/statistics/trend.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <random>

#include "io/file.hpp"

namespace clgate {
namespace {

constexpr size_t kRuns = 200;
constexpr int kTrials = 1000;
constexpr double kThreshold = 0.05;

class SeededSeries : public ::testing::Test {
 protected:
  // Student's t with 3 degrees of freedom, scaled by 2%. One run in 50 is 10% to 60% slower.
  std::vector<double> Noisy(const std::function<double(size_t)>& level) {
    std::student_t_distribution<double> noise(3);
    std::uniform_real_distribution<double> share(0, 1);
    std::vector<double> values;
    for (size_t run = 0; run < kRuns; ++run) {
      const double outlier = share(random_) < 0.02 ? 1.1 + 0.5 * share(random_) : 1;
      values.push_back(level(run) * std::exp(0.02 * noise(random_)) * outlier);
    }
    return values;
  }

  static double ShareOfTrials(const std::function<bool()>& trial) {
    int count = 0;
    for (int i = 0; i < kTrials; ++i) count += trial() ? 1 : 0;
    return static_cast<double>(count) / kTrials;
  }

  std::mt19937_64 random_{1};
};

bool HasStepNear(const Trend& trend, size_t run, size_t reach) {
  return std::ranges::any_of(trend.steps, [&](const Step& step) {
    return step.first_after + reach >= run && step.first_after <= run + reach;
  });
}

TEST_F(SeededSeries, StepsOfTheThresholdAreFoundWithinThreeRuns) {
  for (const double factor : {1.05, 0.95, 1.2}) {
    const double found = ShareOfTrials([&] {
      const size_t place = 20 + random_() % 160;
      const auto level = [&](size_t run) { return run < place ? 1 : factor; };
      return HasStepNear(FindTrend(Noisy(level), kThreshold), place, 3);
    });
    RecordProperty("found at " + std::to_string(factor), std::to_string(found));
    EXPECT_GE(found, 0.90) << factor;
  }
}

TEST_F(SeededSeries, FlatOnesShowNothing) {
  const double alarms = ShareOfTrials([&] {
    const Trend trend = FindTrend(Noisy([](size_t) { return 1.0; }), kThreshold);
    return !trend.steps.empty() || !trend.creeps.empty();
  });
  RecordProperty("alarms", std::to_string(alarms));
  EXPECT_LE(alarms, 0.02);
}

TEST_F(SeededSeries, ARampIsCreep) {
  const double found = ShareOfTrials([&] {
    const auto level = [](size_t run) { return 1 + 0.1 * static_cast<double>(run) / kRuns; };
    const Trend trend = FindTrend(Noisy(level), kThreshold);
    return trend.creeps.size() == 1 && trend.creeps[0].change() > kThreshold;
  });
  RecordProperty("found", std::to_string(found));
  EXPECT_GE(found, 0.95);
}

// Flat, then up or down by 8% to 20%, then flat, with 1% of noise.
class SeededRamps : public SeededSeries {
 protected:
  std::vector<double> Draw(size_t least_runs = 10, double step = 1) {
    do {
      from_ = random_() % kRuns;
      to_ = random_() % kRuns;
    } while (to_ < from_ + least_runs);
    size_ = std::uniform_real_distribution(0.08, 0.2)(random_) * (random_() % 2 == 0 ? 1 : -1);
    step_place_ = std::clamp<size_t>(from_ + 1 + random_() % (to_ - from_), 5, kRuns - 5);
    std::normal_distribution<double> noise(1, 0.01);
    std::vector<double> values;
    for (size_t run = 0; run < kRuns; ++run) {
      const double share = static_cast<double>(std::clamp(run, from_, to_) - from_) /
                           static_cast<double>(to_ - from_);
      values.push_back((1 + size_ * share) * (run < step_place_ ? 1 : step) * noise(random_));
    }
    return values;
  }

  size_t from_ = 0, to_ = 0, step_place_ = 0;
  double size_ = 0;
};

TEST_F(SeededRamps, AreBlamedOnNoCommitAndHaveTheirSize) {
  const double blamed = ShareOfTrials([&] { return !FindTrend(Draw(), kThreshold).steps.empty(); });
  const double sized = ShareOfTrials([&] {
    const Trend trend = FindTrend(Draw(), kThreshold);
    return trend.creeps.size() == 1 && std::abs(trend.creeps[0].change() - size_) < 0.02;
  });
  RecordProperty("blamed", std::to_string(blamed));
  RecordProperty("sized", std::to_string(sized));
  EXPECT_LE(blamed, 0.05);
  EXPECT_GE(sized, 0.9);
}

// A shorter ramp is so steep that a step of this size is lost in it.
TEST_F(SeededRamps, HideNoStep) {
  for (const double factor : {1.05, 0.95, 1.1}) {
    const double found = ShareOfTrials([&] {
      const Trend trend = FindTrend(Draw(/*least_runs=*/40, factor), kThreshold);
      return HasStepNear(trend, step_place_, 1);
    });
    RecordProperty("found at " + std::to_string(factor), std::to_string(found));
    EXPECT_GE(found, 0.85) << factor;
  }
}

TEST_F(SeededRamps, MayBeCurvedOrPartlyUndone) {
  std::normal_distribution<double> noise(1, 0.01);
  const auto trend_of = [&](const std::function<double(double share, size_t run)>& level) {
    std::vector<double> values;
    for (size_t run = 0; run < kRuns; ++run)
      values.push_back(level(std::clamp(static_cast<double>(run) / 100 - 0.5, 0.0, 1.0), run) *
                       noise(random_));
    return FindTrend(values, kThreshold);
  };
  const double blamed = ShareOfTrials([&] {
    return !trend_of([](double share, size_t) { return 1 + 0.3 * share * share; }).steps.empty();
  });
  RecordProperty("curve blamed", std::to_string(blamed));
  EXPECT_LE(blamed, 0.1);
  const Trend undone =
      trend_of([](double share, size_t run) { return (1 + 0.4 * share) * (run < 180 ? 1 : 0.93); });
  EXPECT_NEAR(undone.creeps.at(0).change(), 0.4, 0.02);
  EXPECT_NEAR(undone.levels.back(), 1.3, 0.02);
}

TEST(Trend, TellsApartStepsThatComeCloseTogether) {
  std::vector<double> values(20, 100);
  values.insert(values.end(), {110, 110, 200, 200, 200, 200});
  const Trend trend = FindTrend(values, kThreshold);
  ASSERT_EQ(trend.steps.size(), 2);
  EXPECT_NEAR(trend.steps[0].change(), 0.1, 1e-6);
  EXPECT_EQ(trend.steps[1].first_after, 22);
  EXPECT_TRUE(trend.creeps.empty());
}

TEST(Trend, FindsEachOfManySteps) {
  std::vector<double> values;
  for (unsigned stair = 0; stair < 30; ++stair)
    values.insert(values.end(), 5 + stair % 4, stair % 3 == 0 ? 100 + stair : 150 + 10 * stair);
  const Trend trend = FindTrend(values, 0.01);
  ASSERT_EQ(trend.steps.size(), 29);
  for (const Step& step : trend.steps) {
    EXPECT_NEAR(step.before, values[step.last_before], 1e-6);
    EXPECT_NEAR(step.after, values[step.first_after], 1e-6);
  }
}

TEST(Trend, NeedsThreeRunsOnEachSide) {
  for (const std::vector<double>& values : std::vector<std::vector<double>>{
           {}, {1}, {1, 2}, {1, 1, 1, 9, 1, 1, 1}, {1, 1, 1, 1, 1, 2, 2}, {2, 2, 1, 1, 1, 1, 1}}) {
    EXPECT_TRUE(FindTrend(values, kThreshold).steps.empty()) << values.size();
  }
  const Trend trend = FindTrend(std::vector<double>{1, 1, 1, 2, 2, 2}, kThreshold);
  ASSERT_EQ(trend.steps.size(), 1);
  EXPECT_EQ(trend.steps[0].first_after, 3);
  EXPECT_NEAR(trend.steps[0].change(), 1, 1e-9);
}

// Other projects' data is not ours to hand on, so these are skipped where it is absent.
class RealSeries : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(FOREIGN_HISTORY)) GTEST_SKIP() << "no " FOREIGN_HISTORY;
  }

  static Trend OfFirstIn(const std::string& name) {
    const auto file = nlohmann::json::parse(ReadFile(FOREIGN_HISTORY "/" + name + ".json"));
    return FindTrend(file["series"][0]["values"].get<std::vector<double>>(), kThreshold);
  }
};

TEST_F(RealSeries, TigerBeetleHasItsKnownStepsAndNotItsOutlier) {
  const Trend trend = OfFirstIn("tigerbeetle_nyrkio");
  EXPECT_TRUE(HasStepNear(trend, 15, 0));
  EXPECT_TRUE(HasStepNear(trend, 71, 0));
  EXPECT_FALSE(HasStepNear(trend, 10, 1));
}

TEST_F(RealSeries, MozillaHasTheStepThatPerfherderFound) {
  EXPECT_TRUE(HasStepNear(OfFirstIn("mozilla_wandering"), 445, 0));
}

}  // namespace
}  // namespace clgate
