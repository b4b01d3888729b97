#include "gate/statistics/sign_test.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/quantile.hpp"

namespace clgate {

double Evidence(size_t successes, size_t rounds) {
  constexpr std::array kStakes = {0.2, 0.4, 0.6, 0.8, 0.95};
  double sum = 0;
  double weights = 0;
  // Most cases are clear, and bold stakes settle those in the fewest rounds.
  for (double weight = 1; const double stake : kStakes) {
    // In logarithms, since a long run would multiply infinity by zero.
    sum += weight * std::exp(static_cast<double>(successes) * std::log1p(stake) +
                             static_cast<double>(rounds - successes) * std::log1p(-stake));
    weights += weight;
    weight *= 2;
  }
  return sum / weights;
}

size_t FewestRoundsToFail(size_t tests) {
  size_t rounds = 1;
  while (Evidence(rounds, rounds) < static_cast<double>(tests) / kAlpha) ++rounds;
  return rounds;
}

std::optional<Interval> MedianIntervalOf(std::vector<double> values) {
  std::ranges::sort(values);
  const size_t rounds = values.size();
  for (size_t enough = rounds / 2 + 1; enough <= rounds; ++enough) {
    if (Evidence(enough, rounds) >= 1 / kBeta)
      return {{values[rounds - enough], values[enough - 1]}};
  }
  return std::nullopt;
}

void SignTest::Add(double slowdown) {
  if (!is_open_) return;
  slowdowns_.push_back(slowdown);
  if (decision_ == Decision::kUndecided) {
    if (EvidenceBelow(limits_.threshold) >= 1 / kBeta) {
      decision_ = Decision::kSame;
      high_at_pass_ = MedianInterval().value_or(Interval{.high = limits_.threshold}).high;
    } else if (EvidenceAbove(limits_.floor) >= proof() && Median(slowdowns_) >= limits_.threshold) {
      // A slowdown that is proven, but looks too small to matter, stays open and will pass.
      decision_ = Decision::kSlower;
    } else {
      return;
    }
  }
  const bool looks_faster = decision_ == Decision::kSame && Median(slowdowns_) < -limits_.threshold;
  if (looks_faster && EvidenceBelow(-limits_.floor) >= proof()) decision_ = Decision::kFaster;
  // It has passed, so the word is worth no more than a few strays.
  constexpr size_t kMostStrays = 3;
  is_open_ = looks_faster && decision_ == Decision::kSame &&
             rounds() - RoundsBelow(-limits_.floor) <= kMostStrays;
}

bool SignTest::is_failing() const {
  return !slowdowns_.empty() && RoundsAbove(limits_.floor) == rounds() &&
         Median(slowdowns_) >= limits_.threshold;
}

std::optional<size_t> SignTest::RoundsStillNeeded() const {
  constexpr size_t kMostRounds = 2000;
  const auto reaches = [&](size_t successes, size_t more, double evidence) {
    // With one more round of each kind, since a few rounds say little.
    return Evidence(successes + more * (successes + 1) / (rounds() + 2), rounds() + more) >=
           evidence;
  };
  const size_t below = RoundsBelow(limits_.threshold);
  const size_t above = 2 * below <= rounds() ? RoundsAbove(limits_.floor) : 0;
  if (decision_ != Decision::kUndecided) return 0;
  for (size_t more = 1; more <= kMostRounds; ++more) {
    if (reaches(below, more, 1 / kBeta) || reaches(above, more, proof())) return more;
  }
  return std::nullopt;
}

std::optional<Interval> SignTest::MedianInterval() const {
  std::optional<Interval> interval = MedianIntervalOf(slowdowns_);
  if (interval)
    interval->high = std::min(interval->high, std::max(high_at_pass_, Median(slowdowns_)));
  return interval;
}

double SignTest::proof() const { return static_cast<double>(tests_) / kAlpha; }

size_t SignTest::RoundsAbove(double limit) const {
  return static_cast<size_t>(
      std::ranges::count_if(slowdowns_, [&](double x) { return x > limit; }));
}

size_t SignTest::RoundsBelow(double limit) const {
  return static_cast<size_t>(
      std::ranges::count_if(slowdowns_, [&](double x) { return x < limit; }));
}

double SignTest::EvidenceAbove(double limit) const {
  return Evidence(RoundsAbove(limit), rounds());
}

double SignTest::EvidenceBelow(double limit) const {
  return Evidence(RoundsBelow(limit), rounds());
}

double RobustDeviation(std::span<const double> values) {
  constexpr double kNormalQuartile = 0.6744897501960817;
  std::vector<double> deviations(values.begin(), values.end());
  const double median = Median(deviations);
  for (double& deviation : deviations) deviation = std::abs(deviation - median);
  return Median(deviations) / kNormalQuartile;
}

double StandardErrorOfMedian(std::span<const double> values) {
  // The median's rank has a deviation of half the root of their number.
  const double two_deviations = std::min(1 / std::sqrt(static_cast<double>(values.size())), 0.5);
  const std::vector<double> all(values.begin(), values.end());
  return (Quantile(all, 0.5 + two_deviations) - Quantile(all, 0.5 - two_deviations)) / 4;
}

}  // namespace clgate
