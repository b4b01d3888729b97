#include <gmock/gmock.h>

#include "gate/commands/advice.hpp"

namespace clgate {
namespace {

CaseVerdict Advised(CaseVerdict row, const Invocation& typed = {{"clgate", "gate", "a", "b"}, {}}) {
  const Verdict verdict({.base = {}, .next = {}, .cases = {std::move(row)}});
  return AdvisedAfterGate(verdict, typed, "clgate.json")->cases.at(0);
}

CaseVerdict BlurThatIs(Status status) {
  return {
      .name = "blur", .metric = Metric::Named("median_ns"), .status = status, .threshold = 0.05};
}

TEST(AdvisedCommands, AreOnlyForACaseThatDidNotPass) {
  EXPECT_TRUE(Advised(BlurThatIs(Status::kSame)).comments.rerun.empty());
  const CaseVerdict broken = Advised(BlurThatIs(Status::kBroken));
  EXPECT_EQ(broken.comments.rerun.published, "clgate gate a b --filter '^blur$'");
  EXPECT_TRUE(broken.comments.accept.empty());
}

TEST(AdvisedCommands, AcceptTheIntervalsWorseEndAndAThresholdMore) {
  CaseVerdict row = BlurThatIs(Status::kSlower);
  row.change = 0.2;
  row.interval = {0.1, 0.3};
  EXPECT_THAT(Advised(row).comments.accept.published,
              ::testing::HasSubstr(R"({"case": "blur", "slower": "37%"})"));
}

TEST(AdvisedCommands, PreferARenameToARemoval) {
  CaseVerdict row = BlurThatIs(Status::kMissing);
  EXPECT_THAT(Advised(row).comments.accept.published, ::testing::HasSubstr(R"("removed": true)"));
  row.acceptance.successor = "smooth";
  EXPECT_THAT(Advised(row).comments.accept.published,
              ::testing::HasSubstr(R"({"case": "smooth", "was": "blur"})"));
}

TEST(AdvisedCommands, PublishNoArgumentOrValue) {
  const Invocation typed{
      {"clgate", "gate", "a", "b", "--record", "--new-env", "KEY=secret", "--json", "v.json"},
      {"secret"}};
  EXPECT_EQ(Advised(BlurThatIs(Status::kBroken), typed).comments.rerun.published,
            "clgate gate a b --record --new-env 'KEY=<fill in its value>' --filter '^blur$' -- "
            "'<fill in the arguments>'");
}

}  // namespace
}  // namespace clgate
