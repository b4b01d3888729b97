#include "gate/judge/whole_time.hpp"

#include <gmock/gmock.h>

#include "gate/judge/live_judge.hpp"
#include "protocol/case_name.hpp"

namespace clgate {

namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

// By case, the base's time and the new side's, in ms. The kernel is launched 100 times.
using Times = std::map<std::string, std::pair<double, double>>;

class ScriptedProgram : public RoundSource {
 public:
  explicit ScriptedProgram(Times times) : times_(std::move(times)) {}

  std::map<std::string, std::string> Gate(bool is_timed = true) {
    GatePlan plan{.tests = times_.size()};
    plan.heading.next.coverage = 1;
    plan.program.is_timed = is_timed;
    plan.program.summands = {{{"kernel", {}}, 100, 100}};
    for (const auto& [name, time] : times_)
      plan.cases.push_back({name, {}, ListedCase{name}, ListedCase{name}});
    std::map<std::string, std::string> statuses;
    const Verdict verdict = JudgeLive(plan, *this).verdict;
    for (const CaseVerdict& row : verdict->cases) statuses[row.name] = NameOf(row.status);
    return statuses;
  }

  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) override {
    for (const Pairing* pairing : cases) {
      const auto side = [&](double std::pair<double, double>::*member) -> Observation {
        const double ns = 1e6 * (times_.at(pairing->name).*member);
        if (!pairing->name.starts_with("total/w")) return {{.checked = true}, {{"median_ns", ns}}};
        return {{.checked = true},
                {{"program_ns", ns}, {"wall_ns", 1e6 * (times_.at(kWallTime).*member)}}};
      };
      receive(*pairing,
              {side(&std::pair<double, double>::first), side(&std::pair<double, double>::second)});
    }
    return ++rounds_ < 100;
  }

 private:
  Times times_;
  int rounds_ = 0;
};

TEST(WholeTime, OutranksTheSumOfTheReplays) {
  const Times times = {{kWorkTime, {500, 500}}, {kWallTime, {900, 900}}, {kDeviceTime, {100, 250}}};
  EXPECT_EQ(ScriptedProgram(times).Gate()[kDeviceTime], "skipped");
  EXPECT_EQ(ScriptedProgram({{kDeviceTime, {100, 250}}}).Gate(/*is_timed=*/false)[kDeviceTime],
            "slower");
}

TEST(WholeTime, ExcusesOnlyAKernelThatAddsUnderAFifthOfTheThreshold) {
  const auto status_at = [](double kernel_ms) {
    return ScriptedProgram(
               {{kWorkTime, {1000, 1000}}, {kWallTime, {1000, 1000}}, {"kernel", {0.1, kernel_ms}}})
        .Gate()["kernel"];
  };
  EXPECT_EQ(status_at(0.19), "skipped");
  EXPECT_EQ(status_at(0.21), "slower");
}

TEST(WholeTime, FailsWorkThatTheStartHidesButNotWorkThatHasOnlyMoved) {
  EXPECT_THAT(ScriptedProgram({{kWorkTime, {100, 120}}, {kWallTime, {1000, 1020}}}).Gate(),
              ElementsAre(Pair(kWallTime, "same"), Pair(kWorkTime, "slower")));
  EXPECT_THAT(ScriptedProgram({{kWorkTime, {100, 120}}, {kWallTime, {1000, 1000}}}).Gate(),
              ElementsAre(Pair(kWallTime, "same"), Pair(kWorkTime, "skipped")));
}

TEST(WholeTime, LetsOnlyARateThatWasComparedJudgeAFixedTime) {
  const auto is_excused_by = [](const CaseVerdict& rate) {
    WholeTime whole{.is_judged = true, .rates = {rate.name}};
    whole.Consider(rate);
    CaseVerdict work{.name = kWorkTime,
                     .metric = Metric::Named("program_ns"),
                     .status = Status::kUndecided,
                     .lacks_base = true};
    return whole.Outrank(work);
  };
  EXPECT_TRUE(
      is_excused_by({.name = "figure/fps", .metric = {}, .status = Status::kSame, .change = 0}));
  EXPECT_FALSE(is_excused_by({.name = "figure/fps", .metric = {}, .status = Status::kAdded}));
}

TEST(WholeTime, RestsOnTheReplaysWhereAFilterLeavesOnlyTheirSum) {
  EXPECT_TRUE(Policy{.filter = Filter("-work_time")}.RestsOnReplays());
  EXPECT_FALSE(Policy{.filter = Filter("^blur$")}.RestsOnReplays());
  EXPECT_FALSE(Policy().RestsOnReplays());
}

TEST(WholeTime, ThatASlowerKernelLeavesUndecidedCanBeAcceptedWithIt) {
  const auto can_be_accepted = [](double change) {
    Findings verdict;
    verdict.cases = {{.name = kWorkTime,
                      .metric = Metric::Named(counters::kProgram),
                      .status = Status::kUndecided,
                      .change = change},
                     {.name = "kernel",
                      .metric = Metric::Named(counters::kMedian),
                      .status = Status::kSlower,
                      .change = 0.06}};
    OutrankParts({.is_judged = true, .asked_threshold = 0.05}, verdict);
    return verdict.cases[0].acceptance.slower;
  };
  EXPECT_TRUE(can_be_accepted(0.04));
  EXPECT_FALSE(can_be_accepted(0.005));
}

TEST(WholeTime, OfAVeryShortProgramExcusesNoSlowerKernelsByOneOddRound) {
  const auto excuses = [](double change) {
    WholeTime whole{.is_judged = true};
    whole.Consider({.name = kWorkTime,
                    .metric = Metric::Named(counters::kProgram),
                    .status = Status::kSame,
                    .change = change,
                    .interval = Interval{-0.02, 0.4}});
    CaseVerdict sum{.name = kDeviceTime,
                    .metric = Metric::Named(counters::kMedian),
                    .status = Status::kSlower,
                    .change = 20};
    return whole.Outrank(sum);
  };
  EXPECT_FALSE(excuses(0.2));
  EXPECT_TRUE(excuses(0.07));
}

TEST(WholeTime, OfAVeryShortProgramMustGrowByMilliseconds) {
  EXPECT_EQ(ScriptedProgram({{kWorkTime, {1, 2}}, {kWallTime, {300, 301}}}).Gate()[kWorkTime],
            "same");
  EXPECT_EQ(ScriptedProgram({{kWorkTime, {1, 4}}, {kWallTime, {300, 303}}}).Gate()[kWorkTime],
            "slower");
}

}  // namespace

}  // namespace clgate
