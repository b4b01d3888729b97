#include "gate/verdict/counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gate/verdict/case_rules.hpp"
#include "io/text.hpp"

namespace clgate {

// Two runs say little of the spread, so the margin is wide.
bool IsWithinChance(double first, double second, double now) {
  const auto [low, high] = std::minmax(first, second);
  const double margin = low == high ? 0 : 3 * (high - low) + high / 4;
  return now >= low - margin && now <= high + margin;
}

CaseVerdict JudgeCount(const Pairing& pairing, const Observation& base, const Observation& next) {
  const Metric metric = Metric::DefaultOf(next.figures);
  const double before = base.Figure(metric.name).value_or(0);
  const double now = next.Figure(metric.name).value_or(0);
  CaseVerdict row{pairing.name, metric, Status::kSame, "", /*checked=*/true, before, now};
  const std::string& doubt = base.warning.empty() ? next.warning : base.warning;
  const std::optional<double> second = base.Figure(counters::kSecondRun);
  if (!doubt.empty() && !(second && now > before && !IsWithinChance(before, *second, now))) {
    row.status = Status::kSkipped;
    row.reason = "it is only shown: " + doubt;
    return row;
  }
  // A count of 0 stands for a half, so that it has a slowdown to accept.
  const double slowdown = now == before ? 0 : std::log(now / (before == 0 ? 0.5 : before));
  const double threshold = pairing.policy.limits().threshold;
  Decision decision = Decision::kSame;
  if (slowdown >= threshold - 1e-12) decision = Decision::kSlower;
  if (slowdown <= -threshold) decision = Decision::kFaster;
  Conclude(decision, slowdown, std::nullopt, pairing.policy, row);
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
