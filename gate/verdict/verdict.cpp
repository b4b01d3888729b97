#include "gate/verdict/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "protocol/case_name.hpp"

namespace clgate {
namespace {

constexpr std::array<std::string_view, 11> kStatusNames = {
    "broken", "missing", "changed", "slower", "undecided", "accepted",
    "faster", "same",    "fixed",   "added",  "skipped"};

}  // namespace

std::string_view NameOf(Status status) { return kStatusNames.at(static_cast<size_t>(status)); }

std::optional<Status> StatusNamed(std::string_view name) {
  const auto* found = std::ranges::find(kStatusNames, name);
  if (found == kStatusNames.end()) return std::nullopt;
  return static_cast<Status>(found - kStatusNames.begin());
}

ExitCode CountsAs(Status status) {
  if (status < Status::kSlower) return ExitCode::kBroken;
  if (status == Status::kSlower) return ExitCode::kRegression;
  return status == Status::kUndecided ? ExitCode::kUndecided : ExitCode::kPass;
}

std::string_view VerdictName(ExitCode code) {
  if (code == ExitCode::kPass) return "pass";
  if (code == ExitCode::kRegression) return "regression";
  return code == ExitCode::kUndecided ? "undecided" : "broken";
}

double CaseVerdict::Slowdown() const { return metric.Sign() * std::log1p(change.value_or(0)); }

ExitCode Verdict::Code() const {
  if (!faults.empty()) return ExitCode::kBroken;
  const auto worst = std::ranges::min_element(cases, {}, &CaseVerdict::status);
  return worst == cases.end() ? ExitCode::kPass : CountsAs(worst->status);
}

bool Verdict::IsOnlyUndecidedInTime() const {
  return Code() == ExitCode::kUndecided && std::ranges::none_of(cases, &CaseVerdict::lacks_base);
}

bool CaseVerdict::IsWorseThan(const CaseVerdict& other) const {
  const auto rank = [](const CaseVerdict& row) {
    // A broken figure's slowdown may be no number.
    return std::pair{row.status, std::isnan(row.Slowdown()) ? 0 : -row.Slowdown()};
  };
  return rank(*this) < rank(other);
}

// A kernel may be called "total", and its cases have axes.
bool Verdict::IsTotal(const CaseVerdict& row) const {
  return next.coverage && row.name.starts_with(kTotalPrefix) && SettingsOf(row.name).empty();
}

void Verdict::SortForReading() {
  std::ranges::stable_sort(cases, &CaseVerdict::IsWorseThan);
  if (!next.coverage) return;
  std::ranges::stable_sort(cases, {}, [&](const CaseVerdict& row) {
    return std::tuple{!IsTotal(row), row.name != kDeviceTime, IsTotal(row) ? row.name : "",
                      -row.share.value_or(0)};
  });
}

void Verdict::RequireSomethingCompared() {
  // A fault already says why there is no case.
  if (cases.empty() && !faults.empty()) return;
  // The verdict is no pass already, and its cases say why.
  const auto is_broken = [](const CaseVerdict& row) {
    return CountsAs(row.status) == ExitCode::kBroken;
  };
  if (!cases.empty() && std::ranges::all_of(cases, is_broken)) return;
  // These have an answer without a comparison, whatever the metric.
  const bool has_answer = std::ranges::any_of(cases, [](const CaseVerdict& row) {
    return row.status == Status::kFixed || row.status == Status::kAccepted || row.lacks_base;
  });
  const auto has_compared = [&](std::string_view metric) {
    return std::ranges::any_of(cases, [&](const CaseVerdict& row) {
      return (metric.empty() || row.metric.name == metric) &&
             (row.change || row.status == Status::kUndecided);
    });
  };
  if (has_answer && !has_compared("")) {
    const bool is_fixed = std::ranges::count(cases, Status::kFixed, &CaseVerdict::status) > 0;
    notes.emplace_back(is_fixed ? "Warning: the base is broken, so no case was timed against it."
                                : "Warning: no case was timed against the base.");
    return;
  }
  if (metrics.empty() && !has_compared(""))
    faults.emplace_back("Nothing was compared: no case has a figure on both sides.");
  for (const Metric& metric : metrics) {
    if (has_compared(metric.name)) continue;
    faults.push_back(fmt::format(
        "Nothing was compared on {}: no case has that figure on both sides.", metric.name));
  }
}

void Verdict::FaultUnmatched(const std::string& expression) {
  faults.push_back(expression.empty() ? "No case is selected."
                                      : fmt::format("No case matches '{}'.", expression));
}

std::optional<double> Verdict::GeomeanChange() const {
  double sum = 0;
  double count = 0;
  for (const CaseVerdict& next_case : cases) {
    if (!next_case.change || IsTotal(next_case) ||
        (!metrics.empty() && next_case.metric.name != metrics[0].name))
      continue;
    sum += std::log1p(*next_case.change);
    ++count;
  }
  if (count == 0) return std::nullopt;
  return std::expm1(sum / count);
}

}  // namespace clgate
