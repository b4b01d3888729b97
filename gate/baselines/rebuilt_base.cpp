#include "gate/baselines/rebuilt_base.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gate/measure/measurement.hpp"
#include "protocol/case_name.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

constexpr double kFarOff = 2;
constexpr double kFarOffForCounts = 1.25;
constexpr double kLeastTellingNs = 200e6;
constexpr int kProcesses = 3;

// Whether even the nearest figures of the two are far apart.
bool AreFarApart(const std::vector<double>& some, const std::vector<double>& others,
                 double factor) {
  if (some.empty() || others.empty()) return false;
  const auto [low, high] = std::ranges::minmax(some);
  const auto [other_low, other_high] = std::ranges::minmax(others);
  return low > factor * other_high || other_low > factor * high;
}

}  // namespace

std::map<std::string, double> FarOffCases(const Suite& base, const Results& stored,
                                          const Verdict& verdict) {
  // Workload files need no build, and their content has been confirmed.
  if (!base.workloads.empty() && !base.replayed) return {};
  const auto figures_in = [](const Results& results, const CaseVerdict& row) {
    const CaseResult* result = results.Find(row.was.empty() ? row.measured_case() : row.was);
    if (result == nullptr) return std::vector<double>();
    std::vector<double> figures = result->Typicals(row.metric.name);
    std::ranges::copy(result->Typicals(counters::kSecondRun), std::back_inserter(figures));
    return figures;
  };
  std::optional<Results> alone;
  std::map<std::string, double> ratios;
  for (const CaseVerdict& row : verdict->cases) {
    const std::vector<double> then = figures_in(stored, row);
    const double factor = row.metric.is_count() ? kFarOffForCounts : kFarOff;
    // A short run, or a figure that a program prints, may vary by more than that.
    const bool is_telling =
        !row.metric.is_of_runs() || (row.name == kWorkTime && row.base > kLeastTellingNs);
    if (!row.base || !is_telling || !AreFarApart({*row.base}, then, factor)) continue;
    // A time that was taken in turns is not that of a case alone, as the stored one is.
    if (!alone) alone = Results::FromJson(Measure(base, kProcesses), base.program);
    const std::vector<double> now = figures_in(*alone, row);
    if (AreFarApart(now, then, factor)) ratios[row.name] = now.front() / then.front();
  }
  return ratios;
}

}  // namespace clgate
