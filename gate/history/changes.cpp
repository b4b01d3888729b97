#include "gate/history/changes.hpp"

#include <algorithm>
#include <cmath>

namespace clgate {
namespace {

void AddTrend(const Machine& machine, size_t index, double threshold, Date before,
              std::vector<SeriesStep>& steps, std::vector<SeriesCreep>& creeps) {
  std::vector<const Point*> points;
  std::vector<double> values;
  for (const Point& point : machine.series[index].points) {
    const RunFacts& run = machine.runs[point.run];
    if (point.value <= 0 || run.is_dirty || run.date >= before) continue;
    points.push_back(&point);
    values.push_back(point.value);
  }
  const auto in_runs = [&](const Shift& shift) -> Shift {
    return {points[shift.last_before]->run, points[shift.first_after]->run, shift.before,
            shift.after};
  };
  const Trend trend = FindTrend(values, threshold);
  for (const Step& step : trend.steps) {
    const uint64_t old_work = points[step.earliest - 1]->work;
    const uint64_t new_work = points[step.latest]->work;
    // The cause may be in any run that this case missed.
    steps.push_back({{in_runs(step), points[step.earliest - 1]->run + 1, points[step.latest]->run},
                     index,
                     old_work != new_work && old_work != 0 && new_work != 0});
  }
  for (const Shift& creep : trend.creeps) creeps.push_back({in_runs(creep), index});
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

std::vector<Cause> CausesOf(const Shift& step, const Series& series) {
  if (Worsening(step, series) <= 0) return {};
  const auto kernels_at = [&](size_t run) -> const std::vector<KernelFacts>& {
    return series.kernels[std::ranges::lower_bound(series.points, run, {}, &Point::run)->kernels];
  };
  return KernelChanges(kernels_at(step.last_before), kernels_at(step.first_after));
}

double Worsening(const Shift& shift, const Series& series) {
  return (series.latest.higher_is_better ? -1 : 1) * std::log(shift.after / shift.before);
}

Changes FindChanges(const Machine& machine, const Policy& policy, Date before) {
  Changes changes;
  std::vector<SeriesStep> steps;
  for (size_t index = 0; index < machine.series.size(); ++index) {
    const std::string& name = machine.series[index].latest.name;
    const CasePolicy wishes = policy.For(name);
    if (!wishes.is_ignored && policy.filter.Admits(name))
      AddTrend(machine, index, wishes.threshold, before, steps, changes.creeps);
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

size_t MarkNews(const Machine& machine, const Changes& known, Changes& changes) {
  size_t news = 0;
  const auto mark = [&](auto& shift, const auto& known_shifts, const auto& may_be_same) {
    const auto is_worse = [&](const Shift& other) {
      return Worsening(other, machine.series[shift.series]) > 0;
    };
    shift.is_new = is_worse(shift) && std::ranges::none_of(known_shifts, [&](const auto& old) {
                     return old.series == shift.series && is_worse(old) && may_be_same(old);
                   });
    news += shift.is_new ? 1 : 0;
  };
  std::vector<SeriesStep> known_steps;
  for (const StepGroup& group : known.groups)
    std::ranges::copy(group.steps, std::back_inserter(known_steps));
  for (StepGroup& group : changes.groups) {
    for (SeriesStep& step : group.steps) {
      // Further runs may move a step a little.
      mark(step, known_steps, [&](const Step& old) {
        return old.earliest <= step.latest + 2 && step.earliest <= old.latest + 2;
      });
    }
  }
  for (SeriesCreep& creep : changes.creeps) {
    mark(creep, known.creeps, [&](const Shift& old) {
      return old.last_before < creep.first_after && creep.last_before < old.first_after;
    });
  }
  return news;
}

}  // namespace clgate
