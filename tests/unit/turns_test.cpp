#include "gate/measure/turns.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "io/quantile.hpp"

namespace clgate {
namespace {

// A launch that costs `busy` of CPU time on `threads` at best, and is held up by `waiting`.
worker::Reply Launch(double busy, double threads, double waiting) {
  worker::Reply reply;
  reply.figures[counters::kMedian] = busy / threads + waiting;
  reply.cpu_use = {busy, threads};
  return reply;
}

double ChangeOf(const Turns& turns) { return std::expm1(turns.LogRatios().at(counters::kMedian)); }

// Other programs hold up the base in most turns, so by events the new side looks faster.
Turns Crowded(double base_threads, double new_busy, double new_threads) {
  Turns turns;
  for (int i = 0; i < 9; ++i)
    turns.Add(Launch(100, base_threads, i < 6 ? 400 : 0),
              Launch(new_busy, new_threads, i < 6 ? 0 : 400));
  return turns;
}

TEST(CrowdedTurns, GoByCpuTime) {
  EXPECT_TRUE(Crowded(2, 110, 2).is_by_cpu_time());
  EXPECT_NEAR(ChangeOf(Crowded(2, 110, 2)), 0.1, 1e-9);
  EXPECT_NEAR(ChangeOf(Crowded(2, 100, 1.8)), 0, 1e-9);
}

TEST(CrowdedTurns, ChargeForLostParallelism) { EXPECT_NEAR(ChangeOf(Crowded(2, 100, 1)), 1, 1e-9); }

TEST(CrowdedTurns, GoByEventsWhereNoParallelismHasShown) {
  EXPECT_FALSE(Crowded(1, 100, 1).is_by_cpu_time());
}

TEST(QuietTurns, SeeEvenASmallLossOfParallelism) {
  Turns turns;
  for (int i = 0; i < 9; ++i) turns.Add(Launch(100, 2, 0), Launch(100, 1.6, 0));
  EXPECT_FALSE(turns.is_by_cpu_time());
  EXPECT_NEAR(ChangeOf(turns), 0.25, 1e-9);
}

// Twelve turns on a machine that slows down by 2% in each, and holds up a slice in three.
TurnFigures NoisyTurns(double slowdown, std::mt19937_64& random) {
  TurnFigures turns;
  const auto noise = [&] {
    return std::normal_distribution(0.0, 0.08)(random) + (random() % 3 == 0 ? 0.3 : 0);
  };
  for (int i = 0; i < 12; ++i) {
    const double base = std::exp(0.02 * i + noise());
    turns.Add(base, std::exp(0.02 * i + slowdown + noise()));
  }
  return turns;
}

TEST(NearbyTurns, LieAboveTheTruthHalfOfTheTimeAndCloserThanSingleTurns) {
  constexpr int kRounds = 4000;
  std::mt19937_64 random(1);
  for (const double slowdown : {0.0, 0.05}) {
    double above = 0, error = 0, error_of_single_turns = 0;
    for (int round = 0; round < kRounds; ++round) {
      const TurnFigures turns = NoisyTurns(slowdown, random);
      above += turns.MedianRatio() > slowdown ? 1 : 0;
      error += std::abs(turns.MedianRatio() - slowdown);
      error_of_single_turns +=
          std::abs(Median({turns.ratios().begin(), turns.ratios().end()}) - slowdown);
    }
    EXPECT_NEAR(above / kRounds, 0.5, 0.025);
    EXPECT_LT(error, 0.95 * error_of_single_turns);
  }
}

}  // namespace
}  // namespace clgate
