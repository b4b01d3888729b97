// The data is log(new/base) in 60 consecutive live rounds of ten cases, with the same build on both
// sides: PoCL 3.1 on two shared cores, beside a bursty CPU load. Unlike seeded noise, its rounds
// share the machine's moods.

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "gate/statistics/sign_test.hpp"
#include "io/file.hpp"

namespace clgate {
namespace {

// Gates every case from every starting round, as if it had been slowed by `factor`.
double ShareOfReplays(Decision wanted, double factor) {
  const std::map<std::string, std::vector<double>> cases =
      nlohmann::json::parse(ReadFile(SOURCE_FOLDER "/tests/data/recorded_rounds.json"));
  double replays = 0;
  double count = 0;
  for (const auto& [name, rounds] : cases) {
    for (size_t start = 0; start < rounds.size(); ++start) {
      SignTest test({std::log(1.01), std::log(1.05)}, cases.size());
      for (size_t i = 0; i < rounds.size(); ++i) {
        test.Add(rounds[(start + i) % rounds.size()] + std::log(factor));
      }
      ++replays;
      count += test.decision() == wanted ? 1 : 0;
    }
  }
  return count / replays;
}

TEST(RecordedNoise, RaisesNoFalseAlarm) {
  EXPECT_EQ(ShareOfReplays(Decision::kSlower, 1), 0);
  EXPECT_GE(ShareOfReplays(Decision::kSame, 1), 0.95);
}

TEST(RecordedNoise, DoesNotHideASlowdown) {
  EXPECT_GE(ShareOfReplays(Decision::kSlower, 1.10), 0.95);
  EXPECT_LE(ShareOfReplays(Decision::kSame, 1.10), kBeta);
}

}  // namespace
}  // namespace clgate
