// The promise of docs/gate.md, for a whole suite, on rounds that are scripted and seeded.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "gate/judge/live_judge.hpp"
#include "gate/model/pairing.hpp"

namespace clgate {
namespace {

// Gives the round of the case with this index, in the round with this number.
using Script = std::function<CaseRound(size_t index, size_t round)>;

Observation Took(double nanoseconds) { return {{.checked = true}, {{"median_ns", nanoseconds}}}; }

class ScriptedSuite : public RoundSource {
 public:
  explicit ScriptedSuite(size_t cases) {
    for (size_t i = 0; i < cases; ++i)
      plan_.cases.push_back({fmt::format("c{}", i), {}, ListedCase(), ListedCase()});
  }

  GatePlan& plan() { return plan_; }
  size_t rounds() const { return round_; }

  Verdict Gate(Script script, size_t most_rounds = 150) {
    script_ = std::move(script);
    round_ = 0;
    most_rounds_ = most_rounds;
    plan_.tests = CountTests(plan_.cases, {});
    return JudgeLive(plan_, *this).verdict;
  }

  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) override {
    if (round_ == most_rounds_) return false;
    for (const Pairing* pairing : cases)
      receive(*pairing, script_(static_cast<size_t>(pairing - plan_.cases.data()), round_));
    ++round_;
    return true;
  }

 private:
  GatePlan plan_;
  Script script_;
  size_t round_ = 0, most_rounds_ = 0;
};

// Its speed drifts, the side that goes first is slower, its noise has no variance, and the base
// drops out of one round in fifty.
class BadMachine {
 public:
  // The first case is slower by `first`, and the others by `rest`.
  Script WithSlowdowns(double first, double rest) {
    return [=, this](size_t index, size_t round) {
      if (index == 0 || round != last_round_) is_base_first_ = random_() % 2 == 0;
      last_round_ = round;
      constexpr double kDriftPerSide = 0.002;
      constexpr double kCostOfGoingFirst = 0.01;
      const double level = 1000 * std::exp(2 * kDriftPerSide * static_cast<double>(round));
      const double order = (kCostOfGoingFirst - kDriftPerSide) * (is_base_first_ ? -1 : 1);
      const double noise = std::clamp(noise_(random_), -5.0, 5.0);
      CaseRound result{Took(level),
                       Took(level * (1 + (index == 0 ? first : rest)) * std::exp(order + noise))};
      if (random_() % 50 == 0) result.base = Observation{{Outcome::kFailed, "dropped"}};
      return result;
    };
  }

 private:
  std::mt19937_64 random_{1};
  std::cauchy_distribution<double> noise_{0, 0.005};
  bool is_base_first_ = false;
  size_t last_round_ = 0;
};

// How many of the gates end with each code.
std::map<ExitCode, int> Tally(int gates, size_t cases, double first, double rest) {
  BadMachine machine;
  ScriptedSuite suite(cases);
  std::map<ExitCode, int> codes;
  for (int gate = 0; gate < gates; ++gate) {
    const Verdict verdict = suite.Gate(machine.WithSlowdowns(first, rest));
    ++codes[verdict->Code()];
    for (const CaseVerdict& row : verdict->cases) {
      if (row.status == Status::kSlower && row.change < kDefaultThreshold) ADD_FAILURE();
    }
  }
  return codes;
}

TEST(WrongOutput, EndsAGateWhoseTimesStayOpen) {
  const Script undecidable = [](size_t /*index*/, size_t round) {
    return CaseRound{Took(1000), Took(round % 2 == 0 ? 800 : 1250)};
  };
  ScriptedSuite suite(2);
  suite.Gate(undecidable);
  EXPECT_EQ(suite.rounds(), 150);
  suite.plan().cases[0].finding = {"its values have changed", Status::kChanged};
  const Verdict verdict = suite.Gate(undecidable);
  EXPECT_EQ(suite.rounds(), 15);
  EXPECT_EQ(verdict->cases.at(0).status, Status::kChanged);
  EXPECT_TRUE(verdict->cases.at(0).change.has_value());
  const Script mostly_slower = [](size_t index, size_t round) {
    return CaseRound{Took(1000), Took(index == 0 || round % 4 == 1 ? 800 : 1250)};
  };
  EXPECT_EQ(suite.Gate(mostly_slower)->cases.at(1).status, Status::kSlower);
  EXPECT_GT(suite.rounds(), 15);
  suite.plan().fails_fast = true;
  suite.Gate(undecidable);
  EXPECT_EQ(suite.rounds(), 1);
}

TEST(ASlowerKernel, EndsTheGateOfAProgramWhoseOtherTimesStayOpen) {
  const Script script = [](size_t index, size_t round) {
    return CaseRound{Took(1000), Took(index == 0 && round % 4 < 2 ? 700 : 1250)};
  };
  ScriptedSuite suite(2);
  suite.Gate(script);
  EXPECT_EQ(suite.rounds(), 150);
  suite.plan().program.is_timed = true;
  EXPECT_EQ(suite.Gate(script)->Code(), ExitCode::kRegression);
  EXPECT_LE(suite.rounds(), 20);
}

TEST(Promise, ASuiteAtTheFloorFailsInUnderOneGateOfAHundred) {
  std::map<ExitCode, int> codes = Tally(10'000, 36, 0.01, 0.01);
  EXPECT_LE(codes[ExitCode::kRegression], 100);
  EXPECT_GE(codes[ExitCode::kPass], 9'800);
}

TEST(Promise, ACaseAtTheThresholdPassesInUnderOneGateOfTwenty) {
  EXPECT_LE(Tally(1000, 36, 0.05, 0)[ExitCode::kPass], 50);
}

TEST(Promise, SixPercentIsCaughtAndThreeIsNotRed) {
  EXPECT_GE(Tally(500, 36, 0.06, 0)[ExitCode::kRegression], 495);
  EXPECT_LE(Tally(500, 36, 0.03, 0)[ExitCode::kRegression], 5);
}

TEST(Promise, MoreCasesNeedMoreRoundsToFail) {
  const Script doubled = [](size_t, size_t) { return CaseRound{Took(1), Took(2)}; };
  const Script same = [](size_t, size_t) { return CaseRound{Took(1), Took(1)}; };
  for (const auto& [cases, rounds] : std::map<size_t, size_t>{{1, 8}, {30, 13}, {1000, 19}}) {
    EXPECT_EQ(ScriptedSuite(cases).Gate(doubled)->cases.at(0).rounds, rounds) << cases;
    EXPECT_EQ(ScriptedSuite(cases).Gate(same)->cases.at(0).rounds, 5) << cases;
  }
}

TEST(Promise, OneOddRoundCostsThatRoundAlone) {
  for (const CaseRound& odd : {CaseRound{Took(NAN), Took(2)}, CaseRound{Took(0), Took(0)},
                               CaseRound{Observation{{Outcome::kFailed, "crashed"}}, Took(2)},
                               CaseRound{Took(1), Took(1), {}, /*is_cut_short=*/true}}) {
    for (const size_t place : {0U, 6U}) {
      const Verdict verdict = ScriptedSuite(1).Gate([&](size_t, size_t round) {
        return round == place ? odd : CaseRound{Took(1), Took(2)};
      });
      EXPECT_EQ(verdict->Code(), ExitCode::kRegression);
      EXPECT_EQ(verdict->cases.at(0).rounds, 8);
    }
  }
}

// Most rounds show no change, which a tick of 12% cannot tell from +6%. A few show a tick less.
TEST(Promise, RoundsThatATickLeavesUnclearAreNoPass) {
  const auto stuck_at = [](double nanoseconds) {
    Observation side = Took(nanoseconds);
    side.figures["tick_ns"] = 1000;
    return side;
  };
  const Verdict verdict = ScriptedSuite(1).Gate([&](size_t, size_t round) {
    return CaseRound{stuck_at(8000), stuck_at(round % 3 == 0 ? 7000 : 8000)};
  });
  EXPECT_EQ(verdict->Code(), ExitCode::kUndecided);
}

TEST(Promise, ABaseThatDropsOutForGoodIsNoPass) {
  const Verdict verdict = ScriptedSuite(1).Gate([](size_t, size_t round) {
    return CaseRound{round < 2 ? Took(1) : Observation{{Outcome::kFailed, "crashed"}}, Took(2)};
  });
  EXPECT_EQ(verdict->Code(), ExitCode::kUndecided);
  EXPECT_NE(verdict->cases.at(0).reason.find("the base dropped out: crashed"), std::string::npos);
}

}  // namespace
}  // namespace clgate
