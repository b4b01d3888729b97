#include "gate/live/turn_limit.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace clgate {
namespace {

using std::chrono_literals::operator""ms;

std::vector<double> Turns(size_t count, double level, double spread) {
  std::vector<double> turns(count);
  for (size_t i = 0; i < count; ++i) turns[i] = level + (i % 2 == 0 ? spread : -spread);
  return turns;
}

TEST(TurnLimit, EndsSteadyTurnsEarlyAtAnyLevel) {
  const TurnLimit limit(0.05, 0ms);
  for (const double level : {-1.0, 0.0, 0.05, 1.0}) {
    EXPECT_TRUE(limit.IsReached(Turns(8, level, 0.01), 30ms));
    EXPECT_FALSE(limit.IsReached(Turns(8, level, 0.01), 20ms));
    EXPECT_FALSE(limit.IsReached(Turns(6, level, 0.01), 30ms));
  }
}

TEST(TurnLimit, EndsNoisyTurnsByTimeOrCount) {
  const TurnLimit limit(0.05, 0ms);
  EXPECT_FALSE(limit.IsReached(Turns(126, 0, 0.5), 90ms));
  EXPECT_TRUE(limit.IsReached(Turns(128, 0, 0.5), 1ms));
  EXPECT_TRUE(limit.IsReached(Turns(4, 0, 0.5), 110ms));
  EXPECT_FALSE(limit.IsReached(Turns(3, 0, 0.5), 9000ms));
}

TEST(TurnLimit, GivesMoreTimeWhereRoundsAreDear) {
  const TurnLimit limit(0.05, 300ms);
  EXPECT_FALSE(limit.IsReached(Turns(8, 0, 0.01), 290ms));
  EXPECT_FALSE(limit.IsReached(Turns(8, 0, 0.5), 590ms));
  EXPECT_TRUE(limit.IsReached(Turns(8, 0, 0.5), 610ms));
}

}  // namespace
}  // namespace clgate
