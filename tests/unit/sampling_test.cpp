#include "fixtures/measure/sampling.hpp"

#include <gtest/gtest.h>

namespace clgate {
namespace {

TEST(Sampling, TakesThreeSamplesEvenOfASlowCase) {
  EXPECT_EQ(
      TakeSamples({.min_time = Seconds(1)}, [] { return Sample{{.iteration_ns = 9e9}}; }).size(),
      3);
}

TEST(Sampling, EndsThoughEveryIterationTakesNoTime) {
  const SamplingPlan plan{.min_time = Seconds(1), .max_time = Seconds(0.001)};
  EXPECT_GT(TakeSamples(plan, [] { return Sample{{}}; }).size(), 0);
}

// The quantiles are NumPy's.
TEST(Sampling, CountersResistAnOutlier) {
  Samples samples;
  for (const double time : {3, 1, 4, 1, 5, 9, 2, 6, 5, 35}) samples.Add({{time}});
  const Counters figures = samples.StandardCounters({.items = 9});
  EXPECT_EQ(figures.at("min_ns"), 1);
  EXPECT_EQ(figures.at("median_ns"), 4.5);
  EXPECT_NEAR(figures.at("p90_ns"), 11.6, 1e-12);
  EXPECT_EQ(figures.at("items_per_second"), 2e9);
}

TEST(Sampling, AMillionIterationsWeighEarlyAndLateOnesAlike) {
  double time = 0;
  const Samples samples = TakeSamples({.iterations = 1'000'000}, [&] { return Sample{{++time}}; });
  const Counters figures = samples.StandardCounters({});
  EXPECT_EQ(samples.total_ns(), 500'000'500'000);
  EXPECT_EQ(figures.at("min_ns"), 1);
  EXPECT_NEAR(figures.at("median_ns"), 500'000, 10'000);
  EXPECT_NEAR(figures.at("p90_ns"), 900'000, 10'000);
}

}  // namespace
}  // namespace clgate
