#include "gate/judge/merge.hpp"

#include <gmock/gmock.h>

#include "io/error.hpp"

namespace clgate {
namespace {

Verdict ShardOfThree(uint64_t index, Status status = Status::kSame) {
  return Verdict({.base = {},
                  .next = {},
                  .threshold = 0.05,
                  .shard = {index, 3},
                  .comparison = {.base_code = "old", .new_code = "new", .selection = "all"},
                  .cases = {{.name = "case" + std::to_string(index),
                             .metric = Metric::Named("real_time"),
                             .status = status,
                             .base = 1,
                             .next = 1,
                             .change = 0}}});
}

TEST(MergedShards, HaveTheWorstVerdictOfThem) {
  EXPECT_EQ(MergeShards({ShardOfThree(3), ShardOfThree(1), ShardOfThree(2)})->Code(),
            ExitCode::kPass);
  const Verdict whole = MergeShards(
      {ShardOfThree(1, Status::kUndecided), ShardOfThree(2, Status::kSlower), ShardOfThree(3)});
  EXPECT_EQ(whole->Code(), ExitCode::kRegression);
  EXPECT_EQ(whole->cases.size(), 3);
}

TEST(MergedShards, AreBrokenWhenOneIsLost) {
  const Verdict whole = MergeShards({ShardOfThree(1), ShardOfThree(3)});
  EXPECT_EQ(whole->Code(), ExitCode::kBroken);
  EXPECT_THAT(whole->faults, ::testing::ElementsAre("Shard 2/3 is missing."));
}

TEST(MergedShards, MustBeDistinctPartsOfOneComparison) {
  EXPECT_THROW(MergeShards({ShardOfThree(1), ShardOfThree(1)}), UsageError);
  for (const auto part : {&Comparison::base_code, &Comparison::new_code, &Comparison::selection,
                          &Comparison::config}) {
    Findings other = *ShardOfThree(2);
    other.comparison.*part = "other";
    EXPECT_THROW(MergeShards({ShardOfThree(1), Verdict(other)}), UsageError);
  }
}

}  // namespace
}  // namespace clgate
