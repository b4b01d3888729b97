#include "gate/history/changes.hpp"

#include <algorithm>
#include <cmath>

#include "gate/judge/why.hpp"
#include "gate/statistics/levels.hpp"

namespace clgate {
namespace {

// Against its best level, or if it is there, against its first.
std::optional<Shift> StandingOf(const Trend& trend, const Series& series, double threshold) {
  if (trend.steps.empty() && trend.creeps.empty()) return std::nullopt;
  const auto [lowest, highest] = std::ranges::minmax(trend.levels);
  for (const double level :
       {series.latest.higher_is_better ? highest : lowest, trend.levels.front()}) {
    const Shift standing{0, 0, level, trend.levels.back()};
    if (std::abs(Worsening(standing, series)) > kSmallestStepShare * std::log1p(threshold))
      return standing;
  }
  return std::nullopt;
}

const Point& PointAt(const Series& series, size_t run) {
  return *std::ranges::lower_bound(series.points, run, {}, &Point::run);
}

bool CountsForTrend(const Machine& machine, const Point& point) {
  return !point.has_failed && point.value >= 0 && !machine.runs[point.run].is_dirty;
}

std::vector<Gap> DriverChanges(const Machine& machine) {
  std::vector<Gap> changes;
  std::optional<size_t> last;
  for (size_t run = 0; run < machine.runs.size(); ++run) {
    if (machine.runs[run].driver.empty() && machine.runs[run].driver_hash.empty()) continue;
    if (last && DriversDiffer(machine.runs[*last], machine.runs[run]))
      changes.push_back({*last, run});
    last = run;
  }
  return changes;
}

// The run that the most ranges hold. Among equals, the one that is the best place of the most
// steps.
size_t LikeliestRun(const std::vector<SeriesStep>& steps, size_t runs) {
  std::vector<std::pair<int, int>> support(runs);
  for (const SeriesStep& step : steps) {
    for (size_t run = step.earliest; run <= step.latest; ++run) ++support[run].first;
    ++support[step.first_after].second;
  }
  return static_cast<size_t>(std::ranges::max_element(support) - support.begin());
}

// The largest group goes first, so that the few steps which noise has misplaced cannot split it.
std::vector<StepGroup> Grouped(std::vector<SeriesStep> steps, size_t runs) {
  std::vector<StepGroup> groups;
  while (!steps.empty()) {
    const size_t run = LikeliestRun(steps, runs);
    const auto first = std::stable_partition(steps.begin(), steps.end(), [&](const Step& step) {
      return run < step.earliest || run > step.latest;
    });
    const std::vector<SeriesStep> members(first, steps.end());
    steps.erase(first, steps.end());
    // The step that is surest of this place speaks for the group.
    const SeriesStep& surest = *std::ranges::min_element(members, {}, [&](const Step& step) {
      return std::pair(step.first_after != run, step.latest - step.earliest);
    });
    groups.push_back({{surest.last_before, surest.first_after},
                      members,
                      {std::ranges::max(members, {}, &Step::earliest).earliest - 1,
                       std::ranges::min(members, {}, &Step::latest).latest}});
  }
  std::ranges::stable_sort(groups, {}, &Gap::first_after);
  return groups;
}

void NoteDriverChange(StepGroup& group, const Machine& machine,
                      const std::vector<Gap>& driver_changes) {
  // A trial of another driver, in dirty runs between the two, explains nothing.
  for (const Gap& change : driver_changes) {
    if (change.first_after <= group.range.last_before ||
        change.first_after > group.range.first_after)
      continue;
    const size_t from = group.driver_change.value_or(change).last_before;
    group.driver_change = {from, change.first_after};
    if (!DriversDiffer(machine.runs[from], machine.runs[change.first_after]))
      group.driver_change.reset();
  }
}

}  // namespace

Trend TrendOf(const Machine& machine, const Series& series, double threshold, Date before) {
  std::vector<size_t> runs;
  std::vector<double> values;
  double least = HUGE_VAL;
  for (const Point& point : series.points) {
    if (!CountsForTrend(machine, point) || machine.runs[point.run].date >= before) continue;
    runs.push_back(point.run);
    values.push_back(point.value);
    if (point.value > 0) least = std::min(least, point.value);
  }
  if (least == HUGE_VAL) return {};
  // A count may be 0, which has no logarithm.
  const double nothing = least / kLargestChange;
  std::ranges::replace(values, 0.0, nothing);
  const auto restore = [&](double& level) { level = level < 2 * nothing ? 0 : level; };

  Trend trend = FindTrend(values, threshold);
  const auto in_runs = [&](Shift& shift) {
    shift.last_before = runs[shift.last_before];
    shift.first_after = runs[shift.first_after];
    restore(shift.before);
    restore(shift.after);
  };
  std::ranges::for_each(trend.creeps, in_runs);
  std::ranges::for_each(trend.levels, restore);
  for (Step& step : trend.steps) {
    in_runs(step);
    // The cause may be in any run that this case missed.
    step.earliest = runs[step.earliest - 1] + 1;
    step.latest = runs[step.latest];
  }
  return trend;
}

bool CanShowNews(const Machine& machine, const Policy& policy, Date since) {
  return std::ranges::any_of(machine.series, [&](const Series& series) {
    size_t count = 0;
    bool has_new_run = false;
    for (const Point& point : series.points) {
      if (!CountsForTrend(machine, point)) continue;
      ++count;
      has_new_run = has_new_run || machine.runs[point.run].date >= since;
    }
    return has_new_run && count >= 2 * kShortestStretch &&
           policy.filter.Admits(series.latest.name) && !policy.For(series.latest.name).is_ignored;
  });
}

std::vector<Cause> CausesOf(const Shift& step, const Series& series) {
  if (Worsening(step, series) <= 0) return {};
  const auto kernels_at = [&](size_t run) -> const std::vector<KernelFacts>& {
    return series.kernels[PointAt(series, run).kernels];
  };
  return KernelChanges(kernels_at(step.last_before), kernels_at(step.first_after));
}

double Worsening(const Shift& shift, const Series& series) {
  return (series.latest.higher_is_better ? -1 : 1) *
         std::log(std::max(1 + shift.change(), 1 / kLargestChange));
}

Changes FindChanges(const Machine& machine, const Policy& policy) {
  Changes changes;
  std::vector<SeriesStep> steps;
  for (size_t index = 0; index < machine.series.size(); ++index) {
    const Series& series = machine.series[index];
    const CasePolicy wishes = policy.For(series.latest.name);
    if (wishes.is_ignored || !policy.filter.Admits(series.latest.name)) continue;
    const Trend trend = TrendOf(machine, series, wishes.threshold);
    for (const Step& step : trend.steps) {
      const uint64_t old_work = PointAt(series, step.earliest - 1).work;
      const uint64_t new_work = PointAt(series, step.latest).work;
      steps.push_back({step, index, old_work != new_work && old_work != 0 && new_work != 0});
    }
    for (const Shift& creep : trend.creeps) changes.creeps.push_back({creep, index});
    if (const auto standing = StandingOf(trend, series, wishes.threshold))
      changes.standings[index] = *standing;
  }
  const auto worsening = [&](const auto& shift) {
    return Worsening(shift, machine.series[shift.series]);
  };
  changes.driver_changes = DriverChanges(machine);
  changes.groups = Grouped(std::move(steps), machine.runs.size());
  for (StepGroup& group : changes.groups) {
    std::ranges::stable_sort(group.steps, std::greater(), worsening);
    NoteDriverChange(group, machine, changes.driver_changes);
  }
  std::ranges::stable_sort(changes.creeps, std::greater(), worsening);
  return changes;
}

}  // namespace clgate
