#include "gate/verdict/case_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "protocol/counters.hpp"

namespace clgate {
namespace {

struct Finding {
  Status status;
  std::string reason;
};

std::string WorkDifference(const CaseFacts& base, const CaseFacts& next) {
  if (base.fingerprint.empty() || next.fingerprint.empty()) return "";
  if (base.fingerprint != next.fingerprint) return "its buffers, inputs or declared work differ";
  if (base.timed_by != next.timed_by) {
    return fmt::format("it was timed by {} and is now by {}", base.timed_by, next.timed_by);
  }
  return base.checked && !next.checked ? "its output is no longer checked" : "";
}

std::optional<Finding> Examine(const CaseRules::Side& base, const CaseRules::Side& next,
                               const std::string& method_difference) {
  if (next && next->outcome == Outcome::kFailed) return {{Status::kBroken, next->message}};
  const bool ran_in_base = base && base->outcome != Outcome::kSkipped;
  if (!next) {
    if (ran_in_base) return {{Status::kMissing, "it ran in the base, and is absent now"}};
    return {{Status::kSkipped, base ? base->message : ""}};
  }
  if (next->outcome == Outcome::kSkipped) {
    if (!ran_in_base) return {{Status::kSkipped, next->message}};
    return {{Status::kMissing, "it ran in the base, and is skipped now: " + next->message}};
  }
  if (!ran_in_base) return {{Status::kAdded, ""}};
  if (base->outcome == Outcome::kFailed) return {{Status::kFixed, "in the base: " + base->message}};
  for (std::string difference : {method_difference, WorkDifference(*base, *next)}) {
    if (!difference.empty()) return {{Status::kChanged, std::move(difference)}};
  }
  return std::nullopt;
}

std::optional<double> FigureOf(const CaseRules::Side& side, const Metric& metric) {
  const std::optional<double> figure =
      side && side->is_measured() ? side->Figure(metric.name) : std::nullopt;
  return figure && std::isfinite(*figure) ? figure : std::nullopt;
}

}  // namespace

Verdict StartVerdict(const Setup& base, const Setup& next, const Policy& policy,
                     bool allow_other_device) {
  if (DevicesDiffer(base, next) && !allow_other_device) {
    throw UsageError(fmt::format(
        "the base is from another device: {}, not {}. Add --allow-other-device to compare them",
        base.StableDevices(), next.StableDevices()));
  }
  Verdict verdict{
      .base = base, .next = next, .threshold = policy.threshold, .metrics = policy.metrics};
  verdict.notes = SetupNotes(base, next);
  if (const std::string& fault = (next.clock_fault.empty() ? base : next).clock_fault;
      !fault.empty()) {
    verdict.notes.push_back(fmt::format("The host's clock stands in for the driver's: {}.", fault));
  }
  return verdict;
}

CaseRules::CaseRules(const Verdict& verdict)
    : method_difference_(MethodDifference(verdict.base, verdict.next)), metrics_(verdict.metrics) {}

std::optional<CaseVerdict> CaseRules::JudgeFacts(const Pairing& pairing, const Side& base,
                                                 const Side& next) const {
  std::optional<Finding> finding = Examine(base, next, method_difference_);
  if (!finding) return std::nullopt;
  if ((finding->status == Status::kMissing && pairing.policy.may_be_removed) ||
      (finding->status == Status::kChanged && pairing.policy.may_be_changed)) {
    finding->status = Status::kAccepted;
  }
  const Metric metric = MetricsOf(base, next).front();
  return CaseVerdict{.name = pairing.name,
                     .metric = metric,
                     .status = finding->status,
                     .reason = finding->reason,
                     .checked = next && next->checked,
                     .base = FigureOf(base, metric),
                     .next = FigureOf(next, metric)};
}

std::vector<Metric> CaseRules::MetricsOf(const Side& base, const Side& next) const {
  const auto has_median = [](const Side& side) {
    return !side || side->figures.empty() || side->Figure(counters::kMedian);
  };
  return metrics_.empty() ? std::vector{Metric::Default(has_median(base) && has_median(next))}
                          : metrics_;
}

bool JudgeWithoutRatio(const std::vector<double>& base, const std::vector<double>& next,
                       CaseVerdict& verdict) {
  const auto settle = [&](Status status, std::string_view reason) {
    verdict.status = status;
    verdict.reason = fmt::format("{} {}", verdict.metric.name, reason);
    return true;
  };
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (next.empty() && base.empty()) return settle(Status::kSkipped, "is on neither side");
  if (next.empty()) return settle(Status::kMissing, "is absent now");
  if (!std::ranges::all_of(next, is_finite)) return settle(Status::kBroken, "is NaN or infinite");
  if (base.empty()) return settle(Status::kAdded, "is new");
  if (!std::ranges::all_of(base, is_finite)) return settle(Status::kFixed, "was NaN or infinite");
  if (std::ranges::min(base) > 0 && std::ranges::min(next) > 0) return false;
  const bool is_unchanged =
      std::set(base.begin(), base.end()) == std::set(next.begin(), next.end());
  return settle(is_unchanged ? Status::kSame : Status::kUndecided,
                "is 0 or less, so it has no ratio");
}

void Conclude(Decision decision, double slowdown, const std::optional<Interval>& interval,
              const CasePolicy& policy, CaseVerdict& verdict) {
  const auto change = [&](double logarithm) {
    return std::expm1(verdict.metric.Sign() * logarithm);
  };
  verdict.change = change(slowdown);
  if (interval) {
    const auto [low, high] = std::minmax({change(interval->low), change(interval->high)});
    verdict.interval = {low, high};
  }
  verdict.status = Status::kUndecided;
  if (decision == Decision::kSlower) verdict.status = Status::kSlower;
  if (decision == Decision::kFaster) verdict.status = Status::kFaster;
  if (decision == Decision::kSame) verdict.status = Status::kSame;
  if (!policy.may_be_slower || slowdown <= std::log1p(policy.threshold)) return;
  if (decision == Decision::kSame) verdict.status = Status::kAccepted;
  verdict.reason = fmt::format("up to {:g}% is accepted", 100 * *policy.may_be_slower);
}

void AddCase(const Pairing& pairing, std::vector<CaseVerdict> rows, Verdict& verdict) {
  constexpr const char* kIgnoring =
      "Cases that the config ignores are left out, unless they are broken.";
  if (pairing.policy.is_ignored && std::ranges::count(verdict.notes, kIgnoring) == 0) {
    verdict.notes.emplace_back(kIgnoring);
  }
  for (CaseVerdict& row : rows) {
    if (pairing.policy.is_ignored && row.status != Status::kBroken) continue;
    verdict.cases.push_back(std::move(row));
  }
}

}  // namespace clgate
