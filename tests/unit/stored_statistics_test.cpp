#include <gtest/gtest.h>

#include <vector>

#include "gate/statistics/pooled_interval.hpp"

namespace clgate {
namespace {

// From scipy.stats.ttest_ind and t.ppf, on the logarithms.
TEST(PooledInterval, IsSciPys) {
  const LogSummary before = SummarizeLogs(std::vector<double>{100, 104, 98, 101, 97});
  const LogSummary after = SummarizeLogs(std::vector<double>{110, 115, 108, 119});
  const Interval alone = PooledInterval(before, after, 0.01).value_or(Interval{});
  EXPECT_NEAR(alone.low, 0.03890539086569139, 1e-8);
  EXPECT_NEAR(alone.high, 0.20468419267214538, 1e-8);
  const Interval one_of_36 = PooledInterval(before, after, 0.01 / 36).value_or(Interval{});
  EXPECT_NEAR(one_of_36.low, -0.03687109939989189, 1e-8);
}

TEST(PooledInterval, DecidesOnlyWhatItExcludes) {
  const Limits limits{0.01, 0.05};
  EXPECT_EQ(DecideByInterval(0.06, Interval{0.02, 0.10}, limits), Decision::kSlower);
  EXPECT_EQ(DecideByInterval(0.06, Interval{0.00, 0.12}, limits), Decision::kUndecided);
  EXPECT_EQ(DecideByInterval(0.04, Interval{0.02, 0.06}, limits), Decision::kUndecided);
  EXPECT_EQ(DecideByInterval(0.03, Interval{0.02, 0.04}, limits), Decision::kSame);
  EXPECT_EQ(DecideByInterval(-0.2, Interval{-0.3, -0.1}, limits), Decision::kFaster);
  EXPECT_EQ(DecideByInterval(0.06, std::nullopt, limits), Decision::kSlower);
}

}  // namespace
}  // namespace clgate
