#include "gate/judge/whole_time.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {

namespace {

std::string WhyMinor(const WholeTime& whole, const CaseVerdict& row) {
  const std::optional<double> most = row.status == Status::kSlower ? row.change
                                     : row.interval ? std::optional(row.interval->high)
                                                    : std::nullopt;
  if (!most || !whole.weights.contains(row.name) || row.metric.unit != Unit::kNanoseconds ||
      row.metric.name == counters::kBuild)
    return "";
  const double program_ns =
      std::max(whole.work ? whole.work->base.value_or(0) : 0, whole.device_ns);
  // A launch that alignment has added stands at least for itself.
  const double share =
      std::max(whole.weights.at(row.name), 1.0) * row.base.value_or(0) * *most / program_ns;
  const double limit = kFloorOfThreshold * row.threshold;
  if (!(share < limit)) return "";
  return fmt::format("it adds {}{:.2g}% to the program's time, and a kernel fails from {:g}%",
                     row.status == Status::kSlower ? "" : "at most ", 100 * std::max(share, 0.0),
                     100 * limit);
}

// A very short program's work has a wider threshold, within which it can be plainly slower.
// After five rounds the interval ends at the lowest, so a high median must do as well.
bool IsWorkPlainlySlower(const WholeTime& whole) {
  if (!whole.work || whole.work->status != Status::kSame || whole.has_only_moved) return false;
  return (whole.work->interval ? whole.work->interval->low : whole.work->change) >
             whole.asked_threshold ||
         whole.work->change > 2 * whole.asked_threshold;
}

std::string WhyOutranked(const WholeTime& whole, const CaseVerdict& row) {
  if (row.name == kWorkTime && whole.has_only_moved)
    return "time has moved into it from the program's start or end, and the whole run is not that "
           "much slower";
  if (row.metric.is_of_runs())
    return row.status == Status::kUndecided && whole.has_failed ? "the program is slower already"
                                                                : "";
  if (row.name != kDeviceTime) return WhyMinor(whole, row);
  if (IsWorkPlainlySlower(whole)) return "";
  const bool is_settled = !whole.work || whole.work->status != Status::kUndecided ||
                          whole.has_failed || whole.has_only_moved;
  return is_settled ? fmt::format("{} judges the program's time", kWorkTime) : "";
}

}  // namespace

void WholeTime::Consider(const CaseVerdict& row) {
  if (row.name == kWorkTime) work = row;
  has_failed |= row.metric.is_of_runs() && row.status == Status::kSlower &&
                !(row.name == kWorkTime && has_only_moved);
  has_rate |= rates.contains(row.name) && row.change && row.status != Status::kUndecided;
  if (row.name == kDeviceTime) device_ns = row.base.value_or(0);
}

bool WholeTime::Outrank(CaseVerdict& row) const {
  if (!is_judged || (row.status != Status::kSlower && row.status != Status::kUndecided))
    return false;
  std::string reason = row.change && !row.lacks_base ? WhyOutranked(*this, row) : "";
  if (row.lacks_base && row.metric.name == counters::kProgram && has_rate) {
    reason = "the program runs for a fixed time, so the rate that it prints judges it";
    row.lacks_base = false;
  }
  if (reason.empty()) return false;
  row.acceptance.slower = row.metric.is_of_runs() && row.status == Status::kUndecided && has_failed;
  row.status = Status::kSkipped;
  row.reason = reason;
  return true;
}

double AskedThresholdOf(const CasePolicy& work) {
  return std::max(work.threshold, work.may_be_slower.value_or(0));
}

void OutrankParts(WholeTime whole, Findings& verdict) {
  for (const CaseVerdict& row : verdict.cases) whole.Consider(row);
  std::vector<std::string> minor;
  for (CaseVerdict& row : verdict.cases) {
    const bool is_slower_kernel = row.status == Status::kSlower && !verdict.IsTotal(row);
    if (whole.Outrank(row) && is_slower_kernel)
      minor.push_back(
          fmt::format("{} ({:+.0f}%)", FirstLaunchOf(row.name), 100 * row.change.value_or(0)));
  }
  // A time that is left open, or passes only for being short, may well fail in the next gate.
  const bool is_red = std::ranges::count(verdict.cases, Status::kSlower, &CaseVerdict::status) > 0;
  for (CaseVerdict& row : verdict.cases) {
    row.acceptance.slower |=
        is_red && row.metric.is_of_runs() &&
        (row.status == Status::kUndecided ? row.change > kFloorOfThreshold * whole.asked_threshold
                                          : row.name == kWorkTime && IsWorkPlainlySlower(whole));
  }
  if (!minor.empty())
    verdict.notes.push_back(
        "Slower, but too small a part of the program to fail it: " + FirstFew(minor) + '.');
}

bool HasTimeMoved(const Observation& base, const Observation& next) {
  const auto growth = [&](const char* counter) {
    return next.Figure(counter).value_or(0) - base.Figure(counter).value_or(0);
  };
  return growth(counters::kProgram) > 0 && 2 * growth(counters::kWall) < growth(counters::kProgram);
}

}  // namespace clgate
