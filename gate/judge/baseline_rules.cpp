#include "gate/judge/baseline_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "gate/judge/case_rules.hpp"
#include "gate/judge/merge.hpp"
#include "io/text.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

// In turns, a shorter launch is slower than in a run of its own, since each slice wakes the driver.
constexpr double kLongEnoughNs = 100'000;

// Whether the baseline has measured the case, and its code cannot run the case today.
bool HasLostItsBase(const Results& saved, const CaseVerdict& row) {
  const CaseResult* old = saved.Find(row.name);
  const bool ran_without_base = !row.base && (row.status >= Status::kFixed || row.lacks_base);
  return ran_without_base && !row.share && old != nullptr && old->Figure(row.metric.name);
}

bool IsInDoubt(const Results& saved, const BaselineEvidence& evidence, const CaseVerdict& row) {
  return !evidence.shared_change.empty() || evidence.is_base_doubtful || HasLostItsBase(saved, row);
}

void SkipKnownBreakage(const Results& saved, Findings& verdict) {
  std::set<std::string> names;
  for (CaseVerdict& row : verdict.cases) {
    const CaseResult* old = saved.Find(row.name);
    if (old == nullptr || BreakageOf(*old).empty()) continue;
    names.insert(row.name);
    const bool is_mended = row.next && !row.is_broken();
    row = {.name = row.name,
           .metric = row.metric,
           .status = Status::kSkipped,
           .reason = is_mended ? "it was broken when the baseline was saved, and runs now: "
                                 "`baseline save --filter` brings it back into the checks"
                               : "it was broken when the baseline was saved: " + BreakageOf(*old),
           .threshold = row.threshold};
  }
  if (names.empty()) return;
  verdict.notes.push_back("Warning: not judged until they are saved again: " +
                          FirstFew({names.begin(), names.end()}) + '.');
  if (verdict.faults.empty() && std::ranges::none_of(verdict.cases, &CaseVerdict::is_broken))
    verdict.RequireSomethingCompared();
}

// Adds a note when the base runs slower today than its stored figures, by more than the threshold.
void NoteDrift(const Results& saved, Findings& live) {
  double sum = 0;
  double count = 0;
  for (const CaseVerdict& row : live.cases) {
    const CaseResult* old = saved.Find(row.was.empty() ? row.measured_case() : row.was);
    const double then = old == nullptr ? 0 : old->Figure(row.metric.name).value_or(0);
    if (!row.change || !row.base || then <= 0 || live.IsTotal(row)) continue;
    if (old->Figure(counters::kMedian).value_or(kLongEnoughNs) < kLongEnoughNs) continue;
    sum += row.metric.Sign() * std::log(*row.base / then);
    ++count;
  }
  if (count == 0 || sum / count <= std::log1p(live.threshold)) return;
  live.notes.push_back(
      fmt::format("The kept build is itself {:.0f}% slower today than its stored figures. A live "
                  "gate cannot see what slows both builds alike.",
                  100 * std::expm1(sum / count)));
}

// Gives each case in doubt the verdict of the stored figures, where that is worse or the only one.
void AddSecondOpinion(const Results& saved, const BaselineEvidence& evidence,
                      const Findings& stored, Findings& live) {
  const bool has_shared_change = !evidence.shared_change.empty();
  for (CaseVerdict& row : live.cases) {
    const auto second = std::ranges::find_if(stored.cases, [&](const CaseVerdict& other) {
      return other.name == row.name && other.metric.name == row.metric.name;
    });
    if (second == stored.cases.end() || !IsInDoubt(saved, evidence, row)) continue;
    const bool counts =
        second->status == Status::kSlower || (has_shared_change && !second->passes());
    if (!(counts && second->status < row.status) && !HasLostItsBase(saved, row)) continue;
    const std::string why =
        fmt::format("by the stored figures; {} against the kept build", NameOf(row.status));
    row = *second;
    row.reason += (row.reason.empty() ? "" : "; ") + why;
  }
  if (has_shared_change)
    live.notes.push_back(evidence.shared_change +
                         ", so the stored figures count too. Saving the baseline again ends that.");
}

}  // namespace

std::string BreakageOf(const CaseResult& saved) {
  if (saved.outcome == Outcome::kFailed) return saved.message.empty() ? "it failed" : saved.message;
  return saved.needs_base ? saved.warning : "";
}

Verdict JudgeAgainstBaseline(const Results& saved, const Findings& heading,
                             const BaselineEvidence& evidence,
                             const std::function<Verdict()>& by_stored_figures) {
  Findings findings = evidence.live.empty() ? *by_stored_figures() : heading;
  for (const Verdict& part : evidence.live) {
    AddPart(findings, *part);
    findings.shard = part->shard;
    findings.comparison = part->comparison;
    findings.method += ' ' + part->method;
  }
  if (!evidence.live.empty()) {
    for (CaseVerdict& row : findings.cases) {
      if (!evidence.far_off.contains(row.name) || !row.passes()) continue;
      row.reason = fmt::format("the rebuilt base gives {:.3g} times its stored figure",
                               evidence.far_off.at(row.name));
      WithholdPass(NotCompared::kDoubtfulBase, row);
    }
    NoteDrift(saved, findings);
    const auto is_in_doubt = [&](const CaseVerdict& row) {
      return IsInDoubt(saved, evidence, row);
    };
    if (std::ranges::any_of(findings.cases, is_in_doubt))
      AddSecondOpinion(saved, evidence, *by_stored_figures(), findings);
    findings.RequireSomethingCompared();
  }
  SkipKnownBreakage(saved, findings);
  return Verdict(std::move(findings));
}

}  // namespace clgate
