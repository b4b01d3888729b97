#include "gate/judge/program_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gate/judge/case_rules.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

// The logarithm of a count's growth. A count of 0 stands for a half, so that it has one.
double Growth(double before, double now) {
  return now == before ? 0 : std::log(now / (before == 0 ? 0.5 : before));
}

// A sum that lacks a launch means nothing. Where that launch has a row, it alone takes the blame.
void WithdrawIncompleteTotal(const std::string& lost_launch, Findings& verdict) {
  const bool is_a_launch_broken = std::ranges::any_of(verdict.cases, [](const CaseVerdict& row) {
    return !row.metric.is_of_program() && row.name != kDeviceTime && row.status <= Status::kMissing;
  });
  for (CaseVerdict& row : verdict.cases) {
    if (row.name != kDeviceTime) continue;
    if (!lost_launch.empty()) {
      row = {.name = row.name,
             .metric = row.metric,
             .reason = "it cannot be summed without " + lost_launch,
             .checked = true,
             .threshold = row.threshold};
    }
    if (row.status == Status::kBroken && is_a_launch_broken) row.status = Status::kSkipped;
  }
}

// A kernel's tolerance goes for its downloads too, so the one that is suggested must pass those.
void SuggestAtLeast(const Problem& of_result, Findings& verdict) {
  for (CaseVerdict& row : verdict.cases) {
    const double own = row.problem ? RoundingToleranceOf(*row.problem) : 0;
    if (own == 0 || own >= RoundingToleranceOf(of_result)) continue;
    row.reason = Replaced(row.reason, "--tolerance " + row.problem->passing_relative,
                          "--tolerance " + of_result.passing_relative);
    row.problem->passing_relative = of_result.passing_relative;
  }
}

// Where a wrong kernel explains another result, that kernel alone takes the blame.
void JudgeResult(PlannedResult result, Findings& verdict) {
  LaunchFinding& finding = result.pairing.finding;
  const auto wrong = std::ranges::find_if(verdict.cases, [](const CaseVerdict& row) {
    return row.status == Status::kBroken && row.problem && row.problem->is_wrong_result();
  });
  if (finding.status < Status::kAccepted && !result.is_host_fault && wrong != verdict.cases.end()) {
    if (finding.problem) SuggestAtLeast(*finding.problem, verdict);
    finding = {fmt::format("it follows the wrong output of {}", wrong->name)};
  }
  const bool is_uncompared = finding.status == Status::kUndecided;
  CaseVerdict row{.name = kProgramResult,
                  .metric = Metric::Named(counters::kTotalBytes),
                  .status = finding.status,
                  .checked = finding.status == Status::kSame,
                  .base = result.bytes > 0 ? std::optional(result.bytes) : std::nullopt,
                  .lacks_base = is_uncompared,
                  .acceptance = {.changed = is_uncompared}};
  if (row.checked) {
    row.next = row.base;
    row.change = 0;
  }
  AddCase(result.pairing, {row}, verdict);
}

}  // namespace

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

void JudgeStoredResult(const CasePolicy& policy, Findings& verdict) {
  const bool are_known = !verdict.base.result_hash.empty() && !verdict.next.result_hash.empty();
  LaunchFinding finding{"its downloads match the base's to the last bit", Status::kSame};
  if (!are_known || verdict.base.result_hash != verdict.next.result_hash) {
    finding = {
        are_known
            ? "not compared: its downloads are not the base's to the last bit, and only a live "
              "gate can tell how far off they are"
            : "not compared: clgate 0.1 stored one side, without its downloads. Measure it again",
        policy.may_be_changed ? Status::kAccepted : Status::kUndecided};
  }
  Pairing pairing{kProgramResult, policy};
  pairing.finding = finding;
  JudgeResult({pairing}, verdict);
}

void JudgeCounts(const ProgramPlan& program, bool transfers_follow_clock, Findings& verdict) {
  for (const auto& [pairing, base, next] : program.counts) {
    CaseVerdict row = JudgeCount(pairing, base, next);
    if (transfers_follow_clock && pairing.name.starts_with("total/bytes_") &&
        row.status != Status::kSame) {
      row.status = Status::kSkipped;
      row.reason = "it follows the work that the program gets done in its fixed time";
    }
    AddCase(pairing, {row}, verdict);
  }
}

void JudgeProgram(const ProgramPlan& program, bool transfers_follow_clock, Findings& verdict) {
  if (!program.summands.empty()) WithdrawIncompleteTotal(program.lost_launch, verdict);
  JudgeCounts(program, transfers_follow_clock, verdict);
  for (const Pairing& pairing : program.untimed) {
    CaseVerdict row{pairing.name, pairing.program_metrics.at(0),
                    pairing.is_identical ? Status::kSame : Status::kUndecided, "",
                    /*checked=*/true};
    row.is_identical = pairing.is_identical;
    if (row.is_identical) row.change = 0;
    row.lacks_base = !pairing.is_identical;
    AddCase(pairing, {row}, verdict);
  }
  if (program.result) JudgeResult(*program.result, verdict);
}

}  // namespace clgate
