#include "gate/judge/baseline_rules.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

namespace clgate {
namespace {

class BaselineRules : public ::testing::Test {
 protected:
  static Verdict With(Status status, std::optional<double> base = 1e6) {
    return Verdict({.base = {},
                    .next = {},
                    .threshold = 0.05,
                    .cases = {{.name = "a",
                               .metric = Metric::Named("real_time"),
                               .status = status,
                               .base = base,
                               .next = 1e6,
                               .change = 0}}});
  }

  Verdict Checked(BaselineEvidence evidence, const Verdict& live,
                  Status by_stored_figures = Status::kSame) const {
    evidence.live = {live};
    return JudgeAgainstBaseline(saved_, {.base = {}, .next = {}, .threshold = 0.05}, evidence,
                                [&] { return With(by_stored_figures); });
  }

  Status Second(const BaselineEvidence& evidence, const Verdict& live,
                Status by_stored_figures) const {
    return Checked(evidence, live, by_stored_figures)->cases.at(0).status;
  }

  const Results saved_ = Results::FromJson(Json::parse(R"({"context": {}, "benchmarks": [
      {"name": "a", "real_time": 1e6, "time_unit": "ns"},
      {"name": "b", "error_occurred": true, "error_message": "it crashed"}]})"),
                                           "saved");
};

TEST_F(BaselineRules, StoredFiguresCountOnlyForACaseInDoubt) {
  EXPECT_EQ(Second({}, With(Status::kSame), Status::kSlower), Status::kSame);
  EXPECT_EQ(Second({{}, "A new driver"}, With(Status::kSame), Status::kSlower), Status::kSlower);
  EXPECT_EQ(Second({{}, "A new driver"}, With(Status::kSame), Status::kUndecided),
            Status::kUndecided);
  EXPECT_EQ(Second({{}, "", true}, With(Status::kSame), Status::kSlower), Status::kSlower);
  EXPECT_EQ(Second({{}, "", true}, With(Status::kSame), Status::kUndecided), Status::kSame);
}

TEST_F(BaselineRules, StoredFiguresNeverExcuseALiveFailure) {
  for (const Status live :
       {Status::kBroken, Status::kMissing, Status::kChanged, Status::kSlower, Status::kUndecided}) {
    for (const Status stored :
         {Status::kFaster, Status::kSame, Status::kAccepted, Status::kSkipped})
      EXPECT_EQ(Second({{}, "A new driver", true}, With(live), stored), live);
  }
}

TEST_F(BaselineRules, StoredFiguresStandInForABaseThatNoLongerRuns) {
  EXPECT_EQ(Second({}, With(Status::kFixed, std::nullopt), Status::kSlower), Status::kSlower);
}

TEST_F(BaselineRules, OnlyACaseThatWasSavedBrokenIsSkipped) {
  Findings live = *With(Status::kBroken);
  live.cases.push_back({"b", Metric::Named("real_time"), Status::kBroken});
  const Verdict verdict = Checked({}, Verdict(live));
  EXPECT_EQ(verdict->cases[0].status, Status::kBroken);
  EXPECT_EQ(verdict->cases[1].status, Status::kSkipped);
  EXPECT_THAT(verdict->cases[1].reason, ::testing::HasSubstr("it crashed"));
}

TEST_F(BaselineRules, DriftBeyondTheThresholdGetsANote) {
  EXPECT_TRUE(Checked({}, With(Status::kSame, 1.04e6))->notes.empty());
  EXPECT_THAT(Checked({}, With(Status::kSame, 1.3e6))->notes,
              ::testing::ElementsAre(::testing::HasSubstr("30% slower today")));
}

TEST_F(BaselineRules, ARebuiltBaseFarOffItsFiguresWithholdsOnlyAPass) {
  const BaselineEvidence evidence{.far_off = {{"a", 3}}};
  EXPECT_EQ(Second(evidence, With(Status::kSame), Status::kSame), Status::kUndecided);
  EXPECT_EQ(Second(evidence, With(Status::kSlower), Status::kSame), Status::kSlower);
}

}  // namespace
}  // namespace clgate
