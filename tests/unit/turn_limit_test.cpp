#include "gate/measure/turn_limit.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace clgate {
namespace {

using std::chrono_literals::operator""ms;

std::vector<double> Alternating(size_t count, double level, double spread) {
  std::vector<double> turns(count);
  for (size_t i = 0; i < count; ++i) turns[i] = level + (i % 2 == 0 ? spread : -spread);
  return turns;
}

TEST(TurnLimit, EndsSteadyTurnsEarlyAtAnyLevel) {
  const TurnLimit limit(0.05, 0ms);
  for (const double level : {-1.0, 0.0, 0.05, 1.0}) {
    EXPECT_TRUE(limit.IsReached(Alternating(6, level, 0.01), 10ms));
    EXPECT_FALSE(limit.IsReached(Alternating(6, level, 0.01), 5ms));
    EXPECT_FALSE(limit.IsReached(Alternating(4, level, 0.01), 10ms));
  }
}

TEST(TurnLimit, AsksLessOfTurnsWhoseNeighboursArePairedToo) {
  const std::vector<double> turns = Alternating(8, 0, 0.04);
  EXPECT_FALSE(TurnLimit(0.05, 0ms).IsReached(turns, 10ms));
  EXPECT_TRUE(TurnLimit(0.05, 0ms, TurnLimit::Pairs::kOfNearbyTurns).IsReached(turns, 10ms));
}

TEST(TurnLimit, EndsNoisyTurnsByTime) {
  const TurnLimit limit(0.05, 0ms);
  EXPECT_FALSE(limit.IsReached(Alternating(126, 0, 0.5), 50ms));
  EXPECT_TRUE(limit.IsReached(Alternating(3, 0, 0.5), 80ms));
  EXPECT_FALSE(limit.IsReached(Alternating(2, 0, 0.5), 9000ms));
}

TEST(TurnLimit, EndsTheManyTurnsOfAShortKernelByTheirNumber) {
  EXPECT_TRUE(TurnLimit(0.05, 0ms).IsReached(Alternating(128, 0, 0.5), 20ms));
  EXPECT_FALSE(TurnLimit(0.025, 0ms).IsReached(Alternating(500, 0, 0.5), 80ms));
}

TEST(TurnLimit, GivesMoreTimeWhereRoundsAreDear) {
  const TurnLimit limit(0.05, 300ms);
  EXPECT_FALSE(limit.IsReached(Alternating(8, 0, 0.01), 40ms));
  EXPECT_FALSE(limit.IsReached(Alternating(8, 0, 0.5), 350ms));
  EXPECT_TRUE(limit.IsReached(Alternating(8, 0, 0.5), 370ms));
}

TEST(TurnLimit, GivesMoreTimeToAFinerThreshold) {
  const TurnLimit limit(0.006, 0ms);
  EXPECT_FALSE(limit.IsReached(Alternating(8, 0, 0.01), 230ms));
  EXPECT_TRUE(limit.IsReached(Alternating(8, 0, 0.01), 250ms));
}

}  // namespace
}  // namespace clgate
