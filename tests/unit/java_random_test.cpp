#include "benchmarks/java_random.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace clgate {
namespace {

std::vector<uint32_t> Draws(uint64_t seed, uint32_t bound) {
  JavaRandom random(seed);
  return {random.NextInt(bound), random.NextInt(bound), random.NextInt(bound),
          random.NextInt(bound)};
}

TEST(JavaRandom, GivesJavasFirstLong) { EXPECT_EQ(JavaRandom(0).NextLong(), -4962768465676381896); }

// The values are OpenJDK's.
TEST(JavaRandom, ScalesTakesRemaindersAndDrawsAgainAsJavaDoes) {
  EXPECT_EQ(Draws(42, 64), (std::vector<uint32_t>{46, 3, 43, 3}));
  EXPECT_EQ(Draws(42, 100), (std::vector<uint32_t>{30, 63, 48, 84}));
  EXPECT_EQ(Draws(5000000000, 1073741825),
            (std::vector<uint32_t>{220149689, 1065759175, 591125663, 625025163}));
}

}  // namespace
}  // namespace clgate
