#pragma once

#include <optional>
#include <vector>

#include "gate/history/history.hpp"
#include "gate/model/policy.hpp"
#include "gate/model/verdict.hpp"
#include "gate/statistics/trend.hpp"

// The lasting changes of a history. Indices are those of a machine's runs and series.
namespace clgate {

struct SeriesStep : Step {
  size_t series = 0;
  bool has_other_work = false;
  bool is_new = false;
};

struct SeriesCreep : Shift {
  size_t series = 0;
  bool is_new = false;
};

// Two runs in a row.
struct Gap {
  size_t last_before = 0;
  size_t first_after = 0;
};

// Steps that may all have come at one run.
struct StepGroup : Gap {
  std::vector<SeriesStep> steps = {};  // worst first
  Gap range = {};                      // the runs between which all of them may have come
  std::optional<Gap> driver_change = {};

  // Whether the range holds other commits than the likeliest pair.
  bool IsUnsure(const Machine& machine) const {
    const auto differ = [&](size_t a, size_t b) {
      return machine.runs[a].Label() != machine.runs[b].Label();
    };
    return differ(range.last_before, last_before) || differ(range.first_after, first_after);
  }
};

struct Changes {
  std::vector<StepGroup> groups;    // oldest first
  std::vector<SeriesCreep> creeps;  // worst first
  std::vector<Gap> driver_changes;
  // By series, what its changes come to: from its best level to its last, or else from its first.
  std::map<size_t, Shift> standings;
};

// Dirty runs, and the cases that the policy filters out or ignores, make no change.
Changes FindChanges(const Machine& machine, const Policy& policy);

// Of one series, by the runs that were measured `before` that date.
Trend TrendOf(const Machine& machine, const Series& series, double threshold,
              Date before = Date::max());

// How the kernels changed at a step for the worse, as far as the runs tell.
std::vector<Cause> CausesOf(const Shift& step, const Series& series);

// Above 0 when the series got worse.
double Worsening(const Shift& shift, const Series& series);

// Whether any case has a figure from `since` on, and enough in all to show a change.
bool CanShowNews(const Machine& machine, const Policy& policy, Date since);

}  // namespace clgate
