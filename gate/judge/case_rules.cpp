#include "gate/judge/case_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "gate/model/work.hpp"
#include "protocol/case_name.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

void AddReason(const std::string& reason, CaseVerdict& row) {
  if (!reason.empty()) row.reason += (row.reason.empty() ? "" : "; ") + reason;
}

// For a case whose output could serve as no right answer.
CaseVerdict UnreliableRow(const Pairing& pairing, const Metric& metric, const CaseFacts& facts) {
  const Problem problem{Problem::Kind::kWrongOutput, facts.warning};
  return {.name = pairing.name, .metric = metric, .reason = Worded(problem), .problem = problem};
}

// For a case that a side has not measured.
std::pair<Status, std::string> StatusOfUnpaired(const CaseRules::Observed& base,
                                                const CaseRules::Observed& next) {
  const bool ran_in_base = base && base->outcome != Outcome::kSkipped;
  if (!next) {
    if (ran_in_base) return {Status::kMissing, "it ran in the base, and is absent now"};
    return {Status::kSkipped, base ? base->message : ""};
  }
  if (next->outcome == Outcome::kFailed) {
    const bool blames_base =
        next->problem.is_against_base && base && base->needs_base && !base->warning.empty();
    if (blames_base)
      return {Status::kBroken,
              next->message + "\nThe base cannot pass this check either, as " + base->warning};
    return {Status::kBroken, next->message};
  }
  if (next->outcome == Outcome::kSkipped) {
    if (!ran_in_base) return {Status::kSkipped, next->message};
    return {Status::kMissing, "it ran in the base, and is skipped now: " + next->message};
  }
  if (!base) return {Status::kAdded, next->checked ? "" : "its output is unchecked"};
  return {Status::kFixed,
          (ran_in_base ? "in the base: " : "the base skipped it: ") + base->message};
}

std::optional<double> FigureOf(const CaseRules::Observed& side, const Metric& metric) {
  const std::optional<double> figure =
      side && side->is_measured() ? side->Figure(metric.name) : std::nullopt;
  return figure && std::isfinite(*figure) ? figure : std::nullopt;
}

// A printed figure whose direction is unknown is judged both ways, and has one row.
CaseVerdict WorseDirection(const std::vector<CaseVerdict>& rows) {
  CaseVerdict row = std::ranges::min(rows, &CaseVerdict::IsWorseThan);
  if (row.status == Status::kSlower)
    AddReason(
        "it may change neither way, unless its name ends in :higher or :lower for the better one",
        row);
  return row;
}

// Adds what the two recordings have shown of a launch.
void ApplyAlignment(const Pairing& pairing, CaseVerdict& row) {
  const LaunchFinding& finding = pairing.finding;
  row.share = pairing.share;
  row.checked |= finding.is_identical;
  if (pairing.is_aligned && row.status == Status::kBroken && row.problem &&
      row.problem->is_wrong_result()) {
    row.reason = Worded(*row.problem, Audience::kUserOfRecording);
    row.acceptance.changed = true;
  }
  if (finding.reason.empty()) return;
  if (row.reason.ends_with('.')) row.reason.pop_back();
  if (finding.status < Status::kSlower) {
    row.reason.clear();
    row.acceptance.changed =
        finding.status == Status::kChanged ||
        (finding.problem && finding.problem->kind == Problem::Kind::kWrongOutput && row.next);
  }
  row.status = std::min(row.status, finding.status);
  if (finding.problem) row.problem = finding.problem;
  AddReason(finding.reason, row);
}

}  // namespace

void WithholdPass(NotCompared cause, CaseVerdict& row) {
  row.status = std::min(row.status, Status::kUndecided);
  row.lacks_base = true;
  row.acceptance.changed = cause != NotCompared::kDoubtfulBase;
  AddReason(Worded(cause), row);
}

CaseRules::CaseRules(const Findings& verdict, bool demands_base)
    : method_difference_(MethodDifference(verdict.base, verdict.next)),
      metrics_(verdict.metrics),
      demands_base_(demands_base) {}

std::string CaseRules::ChangeBetween(const Pairing& pairing, const CaseFacts& base,
                                     const CaseFacts& next) const {
  return method_difference_.empty() && !pairing.is_aligned ? ChangeOfWork(base, next)
                                                           : method_difference_;
}

std::optional<CaseVerdict> CaseRules::JudgeFacts(const Pairing& pairing, const Observed& base,
                                                 const Observed& next) const {
  // No base could make that right, so it needs none.
  if (next && next->is_measured() && next->leaves_poison) {
    return UnreliableRow(pairing, MetricsOf(pairing, base, next).front(), *next);
  }
  const bool is_paired = base && next && base->is_measured() && next->is_measured();
  const std::string change = is_paired ? ChangeBetween(pairing, *base, *next) : "";
  if (is_paired && change.empty()) return std::nullopt;
  const Metric metric = MetricsOf(pairing, base, next).front();
  CaseVerdict row{.name = pairing.name,
                  .metric = metric,
                  .checked = next && next->checked,
                  .base = FigureOf(base, metric),
                  .next = FigureOf(next, metric)};
  if (!is_paired) {
    std::tie(row.status, row.reason) = StatusOfUnpaired(base, next);
    const Observed& dead = next && next->outcome == Outcome::kFailed ? next : base;
    if (dead && dead->outcome == Outcome::kFailed) row.problem = dead->problem;
    if (row.status == Status::kMissing && pairing.policy.may_be_removed)
      row.status = Status::kAccepted;
    if (row.status == Status::kMissing && pairing.is_judged_by_total) row.status = Status::kSkipped;
    if (next && next->problem.is_against_base) {
      // The narrower acceptance first: it keeps the base's output as the right answer.
      row.acceptance.loosened = !next->check_change.empty() && !pairing.policy.may_be_loosened;
      row.acceptance.changed = !row.acceptance.loosened;
    }
    return row;
  }
  row.reason = change;
  const bool has_same_method = method_difference_.empty() && base->timed_by == next->timed_by;
  const bool is_only_loosened = has_same_method && HasSameWork(*base, *next);
  if (!pairing.policy.may_be_changed && !(is_only_loosened && pairing.policy.may_be_loosened)) {
    row.status = Status::kChanged;
    row.acceptance = {.changed = !is_only_loosened, .loosened = is_only_loosened};
    return row;
  }
  if (has_same_method && HasSameAmountOfWork(*base, *next)) return std::nullopt;
  row.status = Status::kAccepted;
  AddReason(has_same_method ? "its amount of work changed, so its time is not judged"
                            : "its time is not judged",
            row);
  if (row.base > 0 && row.next > 0) row.change = *row.next / *row.base - 1;
  return row;
}

void CaseRules::JudgeOutput(const Pairing& pairing, const Observation& base,
                            const Observation& next, CaseVerdict& row) const {
  const std::string change = ChangeBetween(pairing, base, next);
  if (!change.empty() && row.passes()) row.status = Status::kAccepted;
  AddReason(change, row);
  if (!next.warning.empty()) AddReason("warning: " + next.warning, row);
  const bool has_hashes = next.needs_base && (base.needs_base || !base.checked) &&
                          !base.output_hash.empty() && !next.output_hash.empty();
  // A replay passes its own check, whatever the program has computed.
  const bool replays_other_output = base.recorded_output != next.recorded_output;
  row.checked =
      next.checked || (has_hashes && base.output_hash == next.output_hash && next.warning.empty());
  row.checked &= !replays_other_output;
  if (!replays_other_output && (row.checked || !next.needs_base)) return;
  if (pairing.policy.may_be_changed) {
    row.status = std::min(row.status, Status::kAccepted);
    AddReason("its output is not checked, since it is accepted as changed", row);
  } else if (has_hashes || replays_other_output) {
    WithholdPass(
        next.has_implied_check ? NotCompared::kOtherBitsUnchecked : NotCompared::kOtherBits, row);
  } else if (demands_base_) {
    WithholdPass(NotCompared::kNoBase, row);
  }
}

std::vector<CaseVerdict> CaseRules::JudgeIdentical(const Pairing& pairing,
                                                   const Observed& run) const {
  if (run) {
    if (std::optional<CaseVerdict> finding = JudgeFacts(pairing, run, run)) return {*finding};
    // It would not pass against a run of the base either.
    if (run->needs_base && !run->warning.empty() && !pairing.policy.may_be_changed)
      return {UnreliableRow(pairing, MetricsOf(pairing, run, run).front(), *run)};
  }
  std::vector<CaseVerdict> rows;
  for (const Metric& metric : MetricsOf(pairing, run, run)) {
    CaseVerdict& row = rows.emplace_back(CaseVerdict{pairing.name, metric, Status::kSame});
    if (run) {
      const std::optional<double> figure = run->Figure(metric.name);
      const std::vector<double> figures = figure ? std::vector{*figure} : std::vector<double>();
      const bool lacks_ratio = JudgeWithoutRatio(figures, figures, row);
      JudgeOutput(pairing, *run, *run, row);
      if (lacks_ratio) continue;
      row.base = row.next = figure;
    }
    row.change = 0;
    row.is_identical = true;
  }
  return rows;
}

std::vector<Metric> CaseRules::MetricsOf(const Pairing& pairing, const Observed& base,
                                         const Observed& next) const {
  if (!pairing.program_metrics.empty()) return pairing.program_metrics;
  const auto default_of = [](const Observed& side) {
    return Metric::DefaultOf(side ? side->figures : Observation().figures);
  };
  if (next && next->figures.contains(counters::kPrintedLower) &&
      next->figures.contains(counters::kPrintedHigher))
    return {Metric::Named(counters::kPrintedLower), Metric::Named(counters::kPrintedHigher)};
  // Both sides must have the median, for that to be judged.
  const Metric own =
      default_of(base).name != counters::kMedian ? default_of(base) : default_of(next);
  return metrics_.empty() || own.is_of_program() ? std::vector{own} : metrics_;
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
  // A count fails from the threshold on.
  if (!policy.may_be_slower || slowdown < std::log1p(policy.threshold) - 1e-12) return;
  if (decision == Decision::kSame) verdict.status = Status::kAccepted;
  verdict.reason = fmt::format("up to {:g}% is accepted", 100 * *policy.may_be_slower);
}

void AddCase(const Pairing& pairing, std::vector<CaseVerdict> rows, Findings& verdict) {
  constexpr const char* kIgnoring =
      "Cases that the config ignores are left out, unless they are broken.";
  if (pairing.policy.is_ignored && std::ranges::count(verdict.notes, kIgnoring) == 0) {
    verdict.notes.emplace_back(kIgnoring);
  }
  if (rows.size() > 1 && rows[0].metric.is_printed()) rows = {WorseDirection(rows)};
  for (CaseVerdict& row : rows) {
    if (pairing.policy.is_ignored && row.status != Status::kBroken) continue;
    if (row.threshold > pairing.policy.threshold)
      AddReason("it is too short to be told more finely", row);
    row.threshold = std::max(row.threshold, pairing.policy.threshold);
    if (pairing.base && CaseIdentity(pairing.base->name) != CaseIdentity(pairing.name))
      row.was = pairing.base->name;
    if (row.status == Status::kFixed && (!row.checked || row.metric.is_printed())) {
      if (pairing.policy.may_be_changed) {
        row.status = Status::kAccepted;
      } else {
        WithholdPass(row.metric.is_printed() ? NotCompared::kFigureNotPrinted
                                             : NotCompared::kRepairedUnchecked,
                     row);
      }
    }
    if (row.status == Status::kMissing && !pairing.likely_rename.successor.empty()) {
      row.acceptance = pairing.likely_rename;
      AddReason(fmt::format("it may be {} now", row.acceptance.successor), row);
    }
    ApplyAlignment(pairing, row);
    verdict.cases.push_back(std::move(row));
  }
}

}  // namespace clgate
