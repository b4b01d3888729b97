#include "gate/verdict/counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gate/verdict/case_rules.hpp"
#include "io/text.hpp"

namespace clgate {

namespace {

// The logarithm of a count's growth. A count of 0 stands for a half, so that it has one.
double Growth(double before, double now) {
  return now == before ? 0 : std::log(now / (before == 0 ? 0.5 : before));
}

}  // namespace

// Two runs say little of the spread, so the margin is a multiple of it.
bool IsWithinChance(double first, double second, double now) {
  const auto [low, high] = std::minmax(first, second);
  const double margin = 3 * (high - low);
  return now >= low - margin && now <= high + margin;
}

CaseVerdict JudgeCount(const Pairing& pairing, const Observation& base, const Observation& next) {
  const Metric metric = Metric::DefaultOf(next.figures);
  const auto range_of = [&](const Observation& side) -> std::pair<double, double> {
    const double first = side.Figure(metric.name).value_or(0);
    return std::minmax({first, side.Figure(counters::kSecondRun).value_or(first)});
  };
  const auto [low, high] = range_of(base);
  const auto [new_low, new_high] = range_of(next);
  const double spread = high - low;
  const double threshold = pairing.policy.limits().threshold - 1e-12;
  const bool is_beyond_any_order =
      Growth(base.Figure(counters::kThreadPeaks).value_or(INFINITY), new_high) >= threshold;
  const double now = is_beyond_any_order ? new_high : new_low;

  Decision decision = Decision::kSame;
  if (Growth(std::max(low - spread, 0.0), new_high) <= -threshold) decision = Decision::kFaster;
  if (is_beyond_any_order || Growth(high + spread, now) >= threshold) decision = Decision::kSlower;
  CaseVerdict row{pairing.name, metric, Status::kSame, "", /*checked=*/true, high, now};
  Conclude(decision, Growth(high, now), std::nullopt, pairing.policy, row);
  if (row.reason.empty() && spread > 0)
    row.reason = fmt::format("the base's runs gave {:.0f} to {:.0f}", low, high);
  return row;
}

void JudgeCoverage(double least, Verdict& verdict) {
  if (!verdict.next.coverage) return;
  const Setup& worse =
      verdict.base.coverage.value_or(1) < *verdict.next.coverage ? verdict.base : verdict.next;
  const double coverage = worse.coverage.value_or(0);
  verdict.next.coverage = coverage;
  // Rounded down, so that it never claims all while something is left out.
  verdict.notes.push_back(fmt::format(
      "The cases cover {:g}% of the time that the program's kernels took.{}",
      std::floor(1000 * coverage + 1e-9) / 10,
      worse.uncovered.empty() ? "" : " Not covered: " + FirstFew(worse.uncovered) + '.'));
  if (coverage >= least) return;
  verdict.faults.push_back(fmt::format(
      "Too little of the program is covered: a pass needs {:g}%. --min-coverage sets that.",
      100 * least));
}

}  // namespace clgate
