#include "gate/statistics/sign_test.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

#include "gate/statistics/power.hpp"

namespace clgate {
namespace {

const Limits kDefaultLimits{std::log(1.01), std::log(1.05)};

// Of 2000 gates of one case, each looked at after every one of up to 150 rounds.
double ShareDecided(Decision wanted, size_t tests, const std::function<double()>& round) {
  constexpr int kGates = 2000;
  double count = 0;
  for (int gate = 0; gate < kGates; ++gate) {
    SignTest test(kDefaultLimits, tests);
    while (test.is_open() && test.slowdowns().size() < 150) test.Add(round());
    count += test.decision() == wanted ? 1 : 0;
  }
  return count / kGates;
}

// Cauchy noise has no variance: a test on means would be lost.
std::function<double()> HeavyTailed(double median, double scale) {
  return [random = std::mt19937_64(1), noise = std::cauchy_distribution(median, scale)]() mutable {
    return noise(random);
  };
}

// The weighted mean over the stakes L of scipy.stats.binom.pmf(k, n, (1 + L) / 2), divided by
// binom.pmf(k, n, 0.5).
TEST(SignTest, EvidenceIsSciPysLikelihoodRatio) {
  EXPECT_NEAR(Evidence(5, 5), 21.208847580645163, 1e-10);
  EXPECT_NEAR(Evidence(15, 20), 3.0274083163455803, 1e-10);
  EXPECT_NEAR(Evidence(700, 1200), 302345.86644323514, 1e-3);
  EXPECT_EQ(FewestRoundsToFail(30), 13);
}

TEST(SignTest, FalseAlarmsStayUnderAlphaAtTheFloor) {
  EXPECT_LE(ShareDecided(Decision::kSlower, 1, HeavyTailed(kDefaultLimits.floor, 0.2)), kAlpha);
}

TEST(SignTest, PassesStayUnderBetaAtTheThreshold) {
  EXPECT_LE(ShareDecided(Decision::kSame, 30, HeavyTailed(kDefaultLimits.threshold, 0.02)), kBeta);
}

TEST(SignTest, DecidesClearCases) {
  EXPECT_GE(ShareDecided(Decision::kSame, 30, HeavyTailed(0, 0.02)), 0.99);
  EXPECT_GE(ShareDecided(Decision::kSlower, 30, HeavyTailed(std::log(1.1), 0.02)), 0.99);
  EXPECT_GE(ShareDecided(Decision::kFaster, 30, HeavyTailed(std::log(0.8), 0.02)), 0.99);
}

TEST(SignTest, TheIntervalIsOfOrderStatistics) {
  SignTest test({-1000, -999}, 1000000000);
  for (int round = 1; round <= 20; ++round) {
    EXPECT_EQ(test.MedianInterval().has_value(), round > 5);
    test.Add(round);
  }
  const Interval interval = test.MedianInterval().value_or(Interval{});
  EXPECT_EQ(interval.low, 4);
  EXPECT_EQ(interval.high, 17);
}

TEST(SignTest, TheIntervalOfAPassStaysBelowTheThreshold) {
  SignTest test(kDefaultLimits, 30);
  for (const double slowdown : {-0.3, -0.2, -0.1, -0.25, 0.01, 0.2, 0.3}) test.Add(slowdown);
  ASSERT_EQ(test.slowdowns().size(), 7);
  for (const double slowdown : {-0.3, -0.2, 0.4, -0.1}) test.Add(slowdown);
  EXPECT_EQ(test.decision(), Decision::kSame);
  EXPECT_EQ(test.MedianInterval().value_or(Interval{}).high, 0.01);
}

TEST(SignTest, RobustDeviationIsSciPysScaledMad) {
  const std::vector<double> values = {3, 1, 4, 1, 5, 9, 2, 6, 5, 35};
  EXPECT_NEAR(RobustDeviation(values), 2.965204437011204, 1e-12);
}

TEST(Power, FallsWithNoiseAndIsNilInTooFewRounds) {
  const auto caught = [](double noise, size_t rounds) {
    const std::vector<double> rounds_seen = {noise / 2, noise, -2 * noise};
    return SmallestCaughtSlowdown(rounds_seen, kDefaultLimits, 30, rounds);
  };
  EXPECT_NEAR(caught(0.001, 20).value_or(0), 0.052, 0.003);
  EXPECT_GT(caught(0.1, 20), 0.15);
  EXPECT_EQ(caught(0.001, 12), std::nullopt);
}

}  // namespace
}  // namespace clgate
