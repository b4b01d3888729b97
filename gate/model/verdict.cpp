#include "gate/model/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/error.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

constexpr std::array<std::string_view, 11> kStatusNames = {
    "broken", "missing", "changed", "slower", "undecided", "accepted",
    "faster", "same",    "fixed",   "added",  "skipped"};

constexpr std::array<std::string_view, 30> kCauseNames = {
    "kernel",       "launches",      "driver",    "options",      "spill",     "private_memory",
    "doubles",      "vectorization", "shape",     "local_memory", "arguments", "source",
    "instructions", "registers",     "code_size", "kernels",      "transfers", "copies",
    "overlap",      "queues",        "host",      "waits",        "calls",     "allocations",
    "builds",       "start",         "end",       "call_site",    "nothing",   "unknown"};

constexpr double kUsualCoverage = 0.9;

// Says how much of a recorded program's time the verdict covers, and faults it for too little.
void JudgeCoverage(double least, Findings& verdict) {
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

}  // namespace

std::string_view NameOf(Status status) { return kStatusNames.at(static_cast<size_t>(status)); }

std::optional<Status> StatusNamed(std::string_view name) {
  const auto* found = std::ranges::find(kStatusNames, name);
  if (found == kStatusNames.end()) return std::nullopt;
  return static_cast<Status>(found - kStatusNames.begin());
}

std::string_view NameOf(Cause::Kind kind) { return kCauseNames.at(static_cast<size_t>(kind)); }

std::optional<Cause::Kind> CauseKindNamed(std::string_view name) {
  const auto* found = std::ranges::find(kCauseNames, name);
  if (found == kCauseNames.end()) return std::nullopt;
  return static_cast<Cause::Kind>(found - kCauseNames.begin());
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

ExitCode Findings::Code() const {
  if (!faults.empty()) return ExitCode::kBroken;
  const auto worst = std::ranges::min_element(cases, {}, &CaseVerdict::status);
  return worst == cases.end() ? ExitCode::kPass : CountsAs(worst->status);
}

bool Findings::IsOnlyUndecidedInTime() const {
  return Code() == ExitCode::kUndecided && std::ranges::none_of(cases, &CaseVerdict::lacks_base);
}

bool CaseVerdict::IsWorseThan(const CaseVerdict& other) const {
  const auto rank = [](const CaseVerdict& row) {
    // An output that was not compared outranks a time that is as undecided. A broken figure's
    // slowdown may be no number.
    return std::tuple{row.status, !row.lacks_base,
                      std::isnan(row.Slowdown()) ? 0 : -row.Slowdown()};
  };
  return rank(*this) < rank(other);
}

const CaseVerdict* Findings::Worst(const std::function<bool(const CaseVerdict&)>& counts) const {
  const CaseVerdict* worst = nullptr;
  for (const CaseVerdict& row : cases) {
    if (counts(row) && (worst == nullptr || row.IsWorseThan(*worst))) worst = &row;
  }
  return worst;
}

// A kernel may be called "total", and its cases have axes.
bool Findings::IsTotal(const CaseVerdict& row) const {
  return next.coverage &&
         (row.name.starts_with(kTotalPrefix) || row.name.starts_with(kFigurePrefix)) &&
         SettingsOf(row.name).empty();
}

void Findings::RequireSomethingCompared() {
  // A fault already says why there is no case.
  if (cases.empty() && !faults.empty()) return;
  // The verdict is no pass already, and its cases say why.
  if (!cases.empty() && std::ranges::all_of(cases, &CaseVerdict::is_broken)) return;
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

void Findings::FaultUnmatched(const std::string& expression) {
  faults.push_back(expression.empty() ? "No case is selected."
                                      : fmt::format("No case matches '{}'.", expression));
}

std::optional<double> Findings::GeomeanChange() const {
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

Findings CompareSetups(const Setup& base, const Setup& next, const Policy& policy,
                       bool allow_other_device, bool judged_whole) {
  if (DevicesDiffer(base, next) && !allow_other_device) {
    throw UsageError(fmt::format(
        "the base is from another device: {}, not {}. Add --allow-other-device to compare them",
        base.StableDevices(), next.StableDevices()));
  }
  Findings verdict{
      .base = base, .next = next, .threshold = policy.threshold, .metrics = policy.metrics};
  verdict.notes = SetupNotes(base, next);
  JudgeCoverage(policy.least_coverage.value_or(judged_whole ? 0 : kUsualCoverage), verdict);
  std::ranges::copy(policy.notes, std::back_inserter(verdict.notes));
  if (const std::string& fault = (next.clock_fault.empty() ? base : next).clock_fault;
      !fault.empty()) {
    verdict.notes.push_back(fmt::format("The host's clock stands in for the driver's: {}.", fault));
  }
  return verdict;
}

Verdict::Verdict(Findings findings) : findings_(std::move(findings)) {
  std::ranges::stable_sort(findings_.cases, &CaseVerdict::IsWorseThan);
  if (!findings_.next.coverage) return;
  std::ranges::stable_sort(findings_.cases, {}, [&](const CaseVerdict& row) {
    const bool is_total = findings_.IsTotal(row);
    return std::tuple{!is_total,
                      row.name != kWorkTime,
                      row.name != kWallTime,
                      !row.metric.is_printed(),
                      row.name != kDeviceTime,
                      is_total ? row.name : "",
                      -row.share.value_or(0)};
  });
}

Verdict Verdict::With(const Commentary& commentary) const {
  Findings findings = findings_;
  std::ranges::copy(commentary.notes, std::back_inserter(findings.notes));
  if (!commentary.method.empty()) findings.method = commentary.method;
  if (!commentary.timelines.empty()) findings.timelines = commentary.timelines;
  for (CaseVerdict& row : findings.cases) {
    if (commentary.on_case) commentary.on_case(row, row.comments);
  }
  return Verdict(std::move(findings));
}

}  // namespace clgate
