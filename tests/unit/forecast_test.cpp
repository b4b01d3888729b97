#include "gate/measure/forecast.hpp"

#include <gtest/gtest.h>

#include "gate/statistics/sign_test.hpp"

namespace clgate {
namespace {

TEST(Forecast, BracketsTheWholeSuiteFromAFewCases) {
  const std::vector<Pairing> pairings(100);
  std::vector<const Pairing*> cases;
  cases.reserve(pairings.size());
  for (const Pairing& pairing : pairings) cases.push_back(&pairing);
  Forecast forecast;
  EXPECT_FALSE(forecast.EnoughFor(cases, 15));

  forecast.NoteStart(Seconds(1));
  for (size_t i = 0; i < 16; ++i) forecast.NoteCase(pairings[i], Seconds(1), Seconds(1));
  EXPECT_EQ(forecast.RoundOf(cases), Seconds(101));
  EXPECT_GT(forecast.LeastFor(cases), Seconds(300));
  EXPECT_LT(forecast.LeastFor(cases), Seconds(5 * 101 - 16));
  EXPECT_GT(forecast.EnoughFor(cases, 15), Seconds(15 * 101));
}

TEST(Forecast, OfRoundsFollowsTheStrays) {
  const auto still_needed = [](size_t stray_in) {
    SignTest test({0.01, 0.05}, 1);
    for (size_t i = 0; i < 4; ++i) test.Add(i % stray_in == 1 ? 0.06 : 0);
    return test.RoundsStillNeeded();
  };
  EXPECT_EQ(still_needed(1), 6);
  EXPECT_GT(still_needed(4), 30);
  EXPECT_FALSE(still_needed(2));
}

}  // namespace
}  // namespace clgate
