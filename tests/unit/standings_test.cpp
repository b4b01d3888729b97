#include "gate/tune/standings.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace clgate {
namespace {

// Races configurations with these true slowdowns, each of which gets 2% of noise in each round.
Standings Raced(const std::vector<double>& truth, std::mt19937_64& random) {
  std::vector<size_t> all(truth.size());
  std::iota(all.begin(), all.end(), 0);
  std::ranges::shuffle(all, random);
  Standings standings(all, 0.05);
  std::normal_distribution<double> noise(0, 0.02);
  while (!standings.Open().empty()) {
    Standings::Round round = {{standings.leader(), truth[standings.leader()] + noise(random)}};
    for (const size_t next : standings.Open()) round[next] = truth[next] + noise(random);
    standings.Add(round);
  }
  return standings;
}

TEST(Standings, NameTheBestAndNoneThatIsSlowerByTheThreshold) {
  std::vector<double> truth(100);
  for (size_t i = 0; i < truth.size(); ++i) truth[i] = 0.011 * static_cast<double>(i);
  std::mt19937_64 random(1);
  int has_best = 0;
  int has_slow = 0;
  for (int race = 0; race < 100; ++race) {
    const Standings standings = Raced(truth, random);
    const auto is_named = [&](size_t i) { return standings.Of(i).placing <= Placing::kTied; };
    has_best += is_named(0) ? 1 : 0;
    has_slow += is_named(5) || is_named(6) || is_named(7) ? 1 : 0;
    EXPECT_EQ(standings.Of(99).rounds, 2);
  }
  EXPECT_GE(has_best, 98);
  EXPECT_LE(has_slow, 2);
}

TEST(Standings, OpenAgainWhenTheLeaderIsRemoved) {
  Standings standings({0, 1, 2}, 0.05);
  for (int round = 0; round < 2; ++round) standings.Add({{0, 0}, {1, 1.0}, {2, 1.1}});
  EXPECT_TRUE(standings.Open().empty());
  standings.Remove(0);
  EXPECT_EQ(standings.leader(), 1);
  EXPECT_EQ(standings.Open(), std::vector<size_t>{2});
}

}  // namespace
}  // namespace clgate
