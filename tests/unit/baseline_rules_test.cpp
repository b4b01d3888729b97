#include "gate/verdict/baseline_rules.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

namespace clgate {
namespace {

class BaselineRules : public ::testing::Test {
 protected:
  static Verdict With(Status status, std::optional<double> base = 1e6) {
    return {.base = {},
            .next = {},
            .threshold = 0.05,
            .cases = {{.name = "a",
                       .metric = Metric::Named("real_time"),
                       .status = status,
                       .base = base,
                       .next = 1e6,
                       .change = 0}}};
  }

  Status Second(const LiveDoubts& doubts, Verdict live, Status by_stored_figures) const {
    if (NeedsStoredFigures(saved_, doubts, live))
      AddSecondOpinion(saved_, doubts, With(by_stored_figures), live);
    return live.cases.at(0).status;
  }

  const Results saved_ = Results::FromJson(Json::parse(R"({"context": {}, "benchmarks": [
      {"name": "a", "real_time": 1e6, "time_unit": "ns"},
      {"name": "b", "error_occurred": true, "error_message": "it crashed"}]})"),
                                           "saved");
};

TEST_F(BaselineRules, StoredFiguresCountOnlyForACaseInDoubt) {
  EXPECT_EQ(Second({}, With(Status::kSame), Status::kSlower), Status::kSame);
  EXPECT_EQ(Second({"A new driver"}, With(Status::kSame), Status::kSlower), Status::kSlower);
  EXPECT_EQ(Second({"A new driver"}, With(Status::kSame), Status::kUndecided), Status::kUndecided);
  EXPECT_EQ(Second({"", true}, With(Status::kSame), Status::kSlower), Status::kSlower);
  EXPECT_EQ(Second({"", true}, With(Status::kSame), Status::kUndecided), Status::kSame);
}

TEST_F(BaselineRules, StoredFiguresNeverExcuseALiveFailure) {
  for (const Status live :
       {Status::kBroken, Status::kMissing, Status::kChanged, Status::kSlower, Status::kUndecided}) {
    for (const Status stored :
         {Status::kFaster, Status::kSame, Status::kAccepted, Status::kSkipped})
      EXPECT_EQ(Second({"A new driver", true}, With(live), stored), live);
  }
}

TEST_F(BaselineRules, StoredFiguresStandInForABaseThatNoLongerRuns) {
  EXPECT_EQ(Second({}, With(Status::kFixed, std::nullopt), Status::kSlower), Status::kSlower);
}

TEST_F(BaselineRules, OnlyACaseThatWasSavedBrokenIsSkipped) {
  Verdict verdict = With(Status::kBroken);
  verdict.cases.push_back({"b", Metric::Named("real_time"), Status::kBroken});
  SkipKnownBreakage(saved_, verdict);
  EXPECT_EQ(verdict.cases[0].status, Status::kBroken);
  EXPECT_EQ(verdict.cases[1].status, Status::kSkipped);
  EXPECT_THAT(verdict.cases[1].reason, ::testing::HasSubstr("it crashed"));
}

TEST_F(BaselineRules, DriftBeyondTheThresholdGetsANote) {
  Verdict steady = With(Status::kSame, 1.04e6);
  NoteDrift(saved_, steady);
  EXPECT_TRUE(steady.notes.empty());
  Verdict drifted = With(Status::kSame, 1.3e6);
  NoteDrift(saved_, drifted);
  EXPECT_THAT(drifted.notes, ::testing::ElementsAre(::testing::HasSubstr("30% slower today")));
}

}  // namespace
}  // namespace clgate
