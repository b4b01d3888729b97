#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "recorder/sampling.hpp"

namespace clgate::recorder {
namespace {

TEST(LaunchSampling, KeepsAFewThatSpanAMillionLaunches) {
  constexpr uint64_t kLaunches = 1'000'000;
  std::vector<uint64_t> kept;
  size_t captured = 0;
  double timed = 0;
  for (uint64_t latest = 0; latest < kLaunches; ++latest) {
    timed += static_cast<double>(TimingWeight(latest));
    if (!IsSample(latest, latest, 8)) continue;
    std::erase_if(kept, [&](uint64_t earlier) { return !IsSample(earlier, latest, 8); });
    kept.push_back(latest);
    ++captured;
    ASSERT_LE(kept.size(), 9);
  }
  EXPECT_LE(captured, 80);
  EXPECT_GE(kept.size(), 5);
  EXPECT_EQ(kept.front(), 0);
  EXPECT_GT(kept.back(), kLaunches * 3 / 4);
  const auto odd = std::ranges::count_if(kept, [](uint64_t ordinal) { return ordinal % 2 == 1; });
  EXPECT_GT(odd, 0);
  EXPECT_LT(odd, std::ssize(kept) - 1);
  EXPECT_NEAR(timed, kLaunches, 0.02 * kLaunches);
}

}  // namespace
}  // namespace clgate::recorder
