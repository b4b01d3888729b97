#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "gate/statistics/decision.hpp"

// The rule for live rounds. It counts only which side of a limit each round falls on, so it holds
// for noise of any shape, and it may be consulted after every round.
namespace clgate {

// The chance that a case that is slower by the threshold passes.
inline constexpr double kBeta = 0.05;

// The wealth of a gambler who bets on success in each round, spread over five stakes. Where a
// success is no likelier than a failure, it ever reaches 1/a with chance at most a (Ville).
double Evidence(size_t successes, size_t rounds);

// Evidence(5, 5) is the first to reach 1 / kBeta.
inline constexpr size_t kFewestRoundsToPass = 5;

// The fewest rounds in which a suite of `tests` cases and metrics can report a regression.
size_t FewestRoundsToFail(size_t tests);

// The medians that this test cannot reject. Each end is wrong with chance at most kBeta.
std::optional<Interval> MedianIntervalOf(std::vector<double> values);

// The rounds of one case on one metric.
class SignTest {
 public:
  // `tests` counts every gated case and metric, which share the suite's one chance of a false
  // alarm.
  SignTest(Limits limits, size_t tests) : limits_(limits), tests_(tests) {}

  void Add(double slowdown);

  // A round that may have fallen on either side counts against every decision. Leaving it out would
  // let the other rounds decide alone, and those are the odd ones.
  void AddUnclear() { ++unclear_rounds_; }
  size_t unclear_rounds() const { return unclear_rounds_; }

  // A case that is not slower and looks faster is "same", and open while that may soon be shown.
  Decision decision() const { return decision_; }
  bool is_open() const { return is_open_; }

  const std::vector<double>& slowdowns() const { return slowdowns_; }

  // Whether every round so far supports "slower".
  bool is_failing() const;
  // To a decision, if rounds go on falling as they have. Nothing where that would take thousands.
  std::optional<size_t> RoundsStillNeeded() const;

  std::optional<Interval> MedianInterval() const;

 private:
  double proof() const;
  size_t RoundsAbove(double limit) const;
  size_t RoundsBelow(double limit) const;
  size_t rounds() const { return slowdowns_.size() + unclear_rounds_; }
  double EvidenceAbove(double limit) const;
  double EvidenceBelow(double limit) const;

  Limits limits_;
  size_t tests_;
  std::vector<double> slowdowns_;
  size_t unclear_rounds_ = 0;
  Decision decision_ = Decision::kUndecided;
  bool is_open_ = true;
  // A bound holds whenever it was found, so later rounds do not take back the one that passed.
  double high_at_pass_ = std::numeric_limits<double>::infinity();
};

// The standard deviation that the median absolute deviation implies, which outliers do not move.
double RobustDeviation(std::span<const double> values);

// From the distance between the values around the median, so it suits noise of any shape.
double StandardErrorOfMedian(std::span<const double> values);

}  // namespace clgate
