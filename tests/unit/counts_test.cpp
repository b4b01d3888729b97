#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "gate/judge/program_rules.hpp"
#include "protocol/counters.hpp"
#include "recorder/memory_use.hpp"

namespace clgate::test {
namespace {

Observation CountOf(double figure, const char* key = counters::kSecondRun, double other = 0) {
  Observation count{{}, {{counters::kTotalBytes, figure}}};
  if (other > 0) count.figures[key] = other;
  return count;
}

Status StatusOfCount(const Observation& base, const Observation& next) {
  return JudgeCount({"total/count", Policy().For("total/count")}, base, next).status;
}

TEST(CountRule, HasTheMarginThatTheBasesRunsHaveShown) {
  const auto status = [](double first, double second, double now) {
    return StatusOfCount(CountOf(first, counters::kSecondRun, second), CountOf(now));
  };
  EXPECT_EQ(status(1000, 1001, 1250), Status::kSlower);
  EXPECT_EQ(status(1000, 1001, 1040), Status::kSame);
  EXPECT_EQ(status(1000, 1200, 1460), Status::kSame);
  EXPECT_EQ(status(1200, 1000, 1480), Status::kSlower);
  EXPECT_EQ(status(1000, 1200, 700), Status::kFaster);
  EXPECT_EQ(status(0, 0, 0), Status::kSame);
  EXPECT_EQ(status(0, 0, 1), Status::kSlower);
}

TEST(CountRule, CallsAGrowthOfJustTheThresholdAcceptedWhereItIs) {
  Pairing pairing{"total/count", Policy().For("total/count")};
  EXPECT_EQ(JudgeCount(pairing, CountOf(1000), CountOf(1050)).status, Status::kSlower);
  pairing.policy.may_be_slower = 0.2;
  EXPECT_EQ(JudgeCount(pairing, CountOf(1000), CountOf(1050)).status, Status::kAccepted);
}

// Each thread allocates its blocks and then frees them. The threads' steps are mixed at random.
Observation PeakOfThreads(const std::vector<std::vector<uint64_t>>& blocks, std::mt19937& random) {
  std::vector<size_t> steps;
  for (size_t thread = 0; thread < blocks.size(); ++thread)
    steps.insert(steps.end(), 2 * blocks[thread].size(), thread);
  std::ranges::shuffle(steps, random);
  const auto ledger = std::make_unique<recorder::Ledger>();
  recorder::MemoryUse use(*ledger);
  std::vector<std::vector<recorder::Allocation>> held(blocks.size());
  std::vector<size_t> done(blocks.size());
  for (const size_t thread : steps) {
    if (const size_t step = done[thread]++; step < blocks[thread].size()) {
      held[thread].push_back(use.Allocate(blocks[thread][step], thread));
    } else {
      held[thread].pop_back();
    }
  }
  return CountOf(static_cast<double>(ledger->counts[recorder::kPeakMemory]), counters::kThreadPeaks,
                 static_cast<double>(ledger->counts[recorder::kThreadPeaks]));
}

Observation RangeOfFiveRuns(const std::vector<std::vector<uint64_t>>& blocks,
                            std::mt19937& random) {
  Observation range = PeakOfThreads(blocks, random);
  double& high = range.figures[counters::kTotalBytes];
  double& low = range.figures[counters::kSecondRun] = high;
  for (int run = 1; run < 5; ++run) {
    const double peak = PeakOfThreads(blocks, random).figures.at(counters::kTotalBytes);
    high = std::max(high, peak);
    low = std::min(low, peak);
  }
  return range;
}

TEST(CountRule, PassesAnyOrderOfThreadsAndFailsWhatNoneExplains) {
  std::mt19937 random(1);
  int false_alarms = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::vector<uint64_t>> blocks(2 + random() % 4);
    for (std::vector<uint64_t>& own : blocks) own.assign(1 + random() % 3, 1 + random() % 1000);
    const Observation base = RangeOfFiveRuns(blocks, random);
    false_alarms += StatusOfCount(base, RangeOfFiveRuns(blocks, random)) == Status::kSlower ? 1 : 0;
    blocks[0][0] += 20'000;
    EXPECT_EQ(StatusOfCount(base, RangeOfFiveRuns(blocks, random)), Status::kSlower) << trial;
  }
  EXPECT_LE(false_alarms, 2);
}

TEST(CountRule, FailsThreadsThatTookTurnsAndNowKeepTheirMemory) {
  EXPECT_EQ(StatusOfCount(CountOf(16, counters::kThreadPeaks, 128),
                          CountOf(128, counters::kThreadPeaks, 128)),
            Status::kSlower);
}

}  // namespace
}  // namespace clgate::test
