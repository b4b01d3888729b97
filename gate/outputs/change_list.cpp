#include "gate/outputs/change_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gate/outputs/phrases.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

constexpr int kChangesSchema = 1;

std::string ShortLabel(const RunFacts& run) {
  const bool is_hash = run.commit.size() >= 40 &&
                       run.commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? run.commit.substr(0, 10) : run.Label();
}

std::string RangeText(const Machine& machine, size_t last_before, size_t first_after) {
  return ShortLabel(machine.runs[last_before]) + ".." + ShortLabel(machine.runs[first_after]);
}

std::string ShiftLine(const Shift& shift, const Series& series, const std::string& remark) {
  const auto figure = [&](double value) {
    return series.latest.unit == "ns" ? FormatNanoseconds(value)
                                      : FormatWithPrefix(value, series.latest.unit);
  };
  return Printable(fmt::format("    {} {:>7}  {:>8} to {:<8}  {}{}",
                               Worsening(shift, series) > 0 ? "slower" : "faster",
                               ChangeText(shift.change()), figure(shift.before),
                               figure(shift.after), series.latest.name,
                               remark.empty() ? "" : "  (" + remark + ")")) +
         '\n';
}

std::string GroupText(const StepGroup& group, const Machine& machine) {
  const RunFacts& run = machine.runs[group.first_after];
  std::string text = Printable(fmt::format("  {}  {:.10}  {}",
                                           RangeText(machine, group.last_before, group.first_after),
                                           DateText(run.date), run.subject));
  text.erase(text.find_last_not_of(' ') + 1);
  text += '\n';
  if (group.steps.size() > 1)
    text += fmt::format("    {} cases moved together.\n", group.steps.size());
  if (group.IsUnsure(machine)) {
    text += Printable(
                fmt::format("    The noise allows any commit of {}.",
                            RangeText(machine, group.range.last_before, group.range.first_after))) +
            '\n';
  }
  if (const std::string cause = CauseOf(group, machine); !cause.empty())
    text += Wrapped("    " + Printable(cause));
  for (const SeriesStep& step : group.steps) {
    text += ShiftLine(step, machine.series[step.series], RemarkOn(step, group, machine));
    const std::vector<Cause> causes = CausesOf(step, machine.series[step.series]);
    if (!causes.empty()) text += Wrapped("      - " + Printable(causes.front().text));
  }
  return text;
}

Json ShiftJson(const Shift& shift, const Series& series, const Machine& machine) {
  return {{"name", series.latest.name},
          {"machine", machine.name},
          {"last_before", machine.runs[shift.last_before].Label()},
          {"first_after", machine.runs[shift.first_after].Label()},
          {"change", shift.change()},
          {"date", DateText(machine.runs[shift.first_after].date)},
          {"before", shift.before},
          {"after", shift.after},
          {"unit", series.latest.unit},
          {"better", series.latest.higher_is_better ? "higher" : "lower"}};
}

}  // namespace

std::string RemarkOn(const SeriesStep& step, const StepGroup& group, const Machine& machine) {
  std::vector<std::string> remarks;
  if (step.is_new) remarks.emplace_back("new");
  if (step.has_other_work) remarks.emplace_back("its work changed too");
  const std::string place = RangeText(machine, step.last_before, step.first_after);
  const std::string range = RangeText(machine, step.earliest - 1, step.latest);
  if (place != RangeText(machine, group.last_before, group.first_after))
    remarks.push_back("at " + place);
  if (range != place &&
      range != RangeText(machine, group.range.last_before, group.range.first_after))
    remarks.push_back("the noise allows " + range);
  return fmt::format("{}", fmt::join(remarks, "; "));
}

std::string CauseOf(const StepGroup& group, const Machine& machine) {
  if (group.driver_change) {
    const std::string& before = machine.runs[group.driver_change->last_before].driver;
    const std::string& after = machine.runs[group.driver_change->first_after].driver;
    if (before == after) return "The driver's library changed, under the same version.";
    return fmt::format("The driver changed from {} to {}.", before, after);
  }
  const std::string& commit = machine.runs[group.first_after].commit;
  const bool is_one_commit = !commit.empty() && commit == machine.runs[group.last_before].commit;
  return is_one_commit ? "Both runs are of one commit, so look at the machine." : "";
}

std::string ChangeListText(const std::vector<Machine>& machines,
                           const std::vector<Changes>& changes) {
  std::string text;
  for (size_t i = 0; i < machines.size(); ++i) {
    const Machine& machine = machines[i];
    const bool is_steady = changes[i].groups.empty() && changes[i].creeps.empty();
    text += fmt::format("{}{}: {}, {}{}\n", i == 0 ? "" : "\n", Printable(machine.name),
                        Counted(machine.runs.size(), "run"), Counted(machine.series.size(), "case"),
                        is_steady ? ", no lasting change" : "");
    const auto failing =
        static_cast<size_t>(std::ranges::count_if(machine.series, [&](const Series& series) {
          return !series.latest.failure.empty() && series.latest_run + 1 == machine.runs.size();
        }));
    if (failing > 0)
      text += fmt::format("  {} failed in the last run.\n", Counted(failing, "case"));
    for (const StepGroup& group : changes[i].groups) text += GroupText(group, machine);
    if (!changes[i].creeps.empty())
      text += "  Creep, from small changes that add up, with any steps left out:\n";
    for (const SeriesCreep& creep : changes[i].creeps) {
      text += ShiftLine(creep, machine.series[creep.series],
                        (creep.is_new ? "new; over " : "over ") +
                            RangeText(machine, creep.last_before, creep.first_after));
    }
  }
  return text;
}

std::string ChangeListJson(const std::vector<Machine>& machines,
                           const std::vector<Changes>& changes) {
  Json json = {{"schema", kChangesSchema}, {"steps", Json::array()}, {"creep", Json::array()}};
  size_t group_number = 0;
  for (size_t i = 0; i < machines.size(); ++i) {
    const Machine& machine = machines[i];
    for (const StepGroup& group : changes[i].groups) {
      ++group_number;
      for (const SeriesStep& step : group.steps) {
        Json& row =
            json["steps"].emplace_back(ShiftJson(step, machine.series[step.series], machine));
        row.update({{"range",
                     {machine.runs[step.earliest - 1].Label(), machine.runs[step.latest].Label()}},
                    {"group", group_number},
                    {"driver_changed", group.driver_change.has_value()},
                    {"work_changed", step.has_other_work}});
        if (step.is_new) row["new"] = true;
        for (const Cause& cause : CausesOf(step, machine.series[step.series]))
          row["why"].push_back({{"kind", NameOf(cause.kind)}, {"text", cause.text}});
      }
    }
    for (const SeriesCreep& creep : changes[i].creeps) {
      Json& row =
          json["creep"].emplace_back(ShiftJson(creep, machine.series[creep.series], machine));
      if (creep.is_new) row["new"] = true;
    }
  }
  return IndentedJson(json);
}

}  // namespace clgate
