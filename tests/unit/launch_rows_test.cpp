#include "gate/judge/launch_rows.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "gate/judge/stored.hpp"
#include "gate/judge/whole_time.hpp"
#include "gate/outputs/phrases.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

CaseVerdict LaunchRow(const std::string& name, Status status, double change = 0) {
  return {.name = name,
          .metric = Metric::Named("median_ns"),
          .status = status,
          .change = change,
          .share = 0.25};
}

std::vector<CaseVerdict> Joined(std::vector<CaseVerdict> rows) {
  Findings verdict{.base = {}, .next = {}, .cases = std::move(rows)};
  verdict.next.coverage = 1;
  JoinLaunchRows(verdict);
  return verdict.cases;
}

TEST(LaunchRows, OfOneKernelAreOneWithTheWorstTimeAndAllTheShare) {
  const std::vector<CaseVerdict> rows =
      Joined({LaunchRow("k/launch:3", Status::kSlower, 0.2), LaunchRow("k", Status::kSame),
              LaunchRow("k/launch:9", Status::kSlower, 0.5),
              LaunchRow("k/launch:9/side:new", Status::kAdded)});
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].name, "k");
  EXPECT_EQ(rows[0].status, Status::kSlower);
  EXPECT_EQ(rows[0].change, 0.5);
  EXPECT_EQ(rows[0].share, 1);
  EXPECT_EQ(rows[0].reason, "in its launch 9");
}

TEST(LaunchRows, AreNotSkippedForTheSakeOfASmallFirstLaunch) {
  std::vector rows = {LaunchRow("k", Status::kSkipped, 0.07),
                      LaunchRow("k/launch:3", Status::kSame, 0.01)};
  rows[0].share = 0.01;
  EXPECT_EQ(Joined(rows).at(0).status, Status::kSame);
  EXPECT_EQ(Joined(rows).at(0).change, 0.01);
}

TEST(LaunchRows, KeepThatAnOutputWasNotCompared) {
  for (const size_t uncompared : {0U, 1U}) {
    std::vector rows = {LaunchRow("k", Status::kUndecided, 0.1),
                        LaunchRow("k/launch:3", Status::kUndecided, 0.1)};
    rows[uncompared].lacks_base = true;
    rows[uncompared].change = 0;
    EXPECT_TRUE(Joined(rows).at(0).lacks_base);
  }
}

TEST(LaunchRows, StayApartForAWrongOutputOrWithoutTheirFirst) {
  EXPECT_EQ(Joined({LaunchRow("k", Status::kSame), LaunchRow("k/launch:3", Status::kBroken),
                    LaunchRow("k/use:2/launch:5", Status::kSlower)})
                .size(),
            3);
}

TEST(LaunchRows, FollowTheRulesAndTheFilterOfTheirKernel) {
  const Policy policy{.filter = Filter("^k$"), .rules = {{.cases = Pattern("k"), .slower = 0.5}}};
  EXPECT_TRUE(policy.Selects("k/launch:3"));
  EXPECT_EQ(policy.For("k/launch:3").may_be_slower, 0.5);
  EXPECT_FALSE(policy.Selects("k/use:2"));
}

TEST(DeviceTime, FailsAShortProgramOnlyIfItsWorkIsSlowerToo) {
  for (const double low : {-0.02, 0.17}) {
    CaseVerdict work = LaunchRow(kWorkTime, Status::kSame, low + 0.05);
    work.threshold = 0.39;
    work.interval = {low, low + 0.1};
    CaseVerdict device = LaunchRow(kDeviceTime, Status::kSlower, 8.8);
    device.threshold = 0.05;
    const WholeTime whole{.is_judged = true, .work = work, .asked_threshold = 0.05};
    EXPECT_EQ(whole.Outrank(device), low < 0);
  }
}

// Such work may fail in one gate and pass in the next, so one entry must serve both.
TEST(DeviceTime, IsSettledByTheEntryThatItSuggestsForShortWork) {
  CaseVerdict work = LaunchRow(kWorkTime, Status::kSame, 2.7);
  work.metric = Metric::Named(counters::kProgram);
  work.interval = {1.9, 2.8};
  Findings verdict;
  verdict.cases = {work, LaunchRow(kDeviceTime, Status::kSlower, 4.1)};
  OutrankParts({.is_judged = true}, verdict);
  EXPECT_TRUE(verdict.cases[0].acceptance.slower);
  EXPECT_EQ(verdict.cases[1].status, Status::kSlower);
  CasePolicy accepted;
  accepted.may_be_slower = 4;
  OutrankParts({.is_judged = true, .asked_threshold = AskedThresholdOf(accepted)}, verdict);
  EXPECT_EQ(verdict.cases[1].status, Status::kSkipped);
}

TEST(DeviceTime, FailsAShortProgramByItsStoredFiguresToo) {
  const auto results = [](double work_ns, double device_ns) {
    const Json rows = {{{"name", kWorkTime}, {counters::kProgram, work_ns}},
                       {{"name", kDeviceTime}, {counters::kMedian, device_ns}}};
    return Results::FromJson({{"context", Json::object()}, {"benchmarks", rows}}, "r.json");
  };
  EXPECT_EQ(CompareStored(results(5e6, 1e5), results(6e6, 1e6), {})->Code(), ExitCode::kRegression);
  EXPECT_EQ(CompareStored(results(5e6, 1e5), results(5e6, 1e6), {})->Code(), ExitCode::kPass);
}

TEST(StatusWords, CallNoCountSlower) {
  const CaseVerdict count{.name = "total/builds",
                          .metric = Metric::Named(counters::kTotalCount),
                          .status = Status::kSlower,
                          .change = 1};
  EXPECT_EQ(Headline(Verdict({.base = {}, .next = {}, .cases = {count}})).substr(0, 20),
            "regression: 1 larger");
}

}  // namespace
}  // namespace clgate
