#include "gate/judge/program_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gate/judge/case_rules.hpp"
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
    return row.name != kDeviceTime && row.status <= Status::kMissing;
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

// The result gets a row only in a verdict that would pass. One that fails has a likelier cause.
void ReportOtherResult(Findings& verdict) {
  constexpr const char* kOther = "the program's last download is not the base's";
  if (verdict.Code() == ExitCode::kRegression || verdict.Code() == ExitCode::kBroken)
    return verdict.notes.push_back(fmt::format("Also, {}.", kOther));
  verdict.cases.push_back(
      {.name = kProgramResult,
       .metric = Metric::Named(counters::kTotalBytes),
       .status = Status::kChanged,
       .reason =
           fmt::format("{}, though every kept launch is right. Look at the host code", kOther),
       .threshold = verdict.threshold,
       .acceptance = {.changed = true}});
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

void JudgeProgram(const ProgramPlan& program, Findings& verdict) {
  if (!program.summands.empty()) WithdrawIncompleteTotal(program.lost_launch, verdict);
  for (const auto& [pairing, base, next] : program.counts)
    AddCase(pairing, {JudgeCount(pairing, base, next)}, verdict);
  if (program.has_other_result) ReportOtherResult(verdict);
}

}  // namespace clgate
