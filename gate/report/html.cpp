#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <unordered_map>

#include "gate/outputs/change_list.hpp"
#include "gate/outputs/json_figures.hpp"
#include "gate/outputs/outputs.hpp"
#include "gate/outputs/phrases.hpp"
#include "gate/outputs/tuning_outputs.hpp"
#include "gate/report/report.hpp"
#include "gate/tune/axis_effects.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

constexpr const char* kPage =
#include "page.html.inc"
    ;
constexpr std::string_view kDataMark = "%DATA%";

// "run value low high;" for each point, and "run;" for a failed one. As text, so that the page
// parses only the series that it shows.
std::string PointsText(const Series& series) {
  std::string text;
  for (const Point& point : series.points) {
    auto end = fmt::format_to(std::back_inserter(text), "{}", point.run);
    if (!point.has_failed) end = fmt::format_to(end, " {:.5g}", point.value);
    if (point.high != 0) fmt::format_to(end, " {:.4g} {:.4g}", point.low, point.high);
    text += ';';
  }
  return text;
}

// Whether its time is that of moving data to or from the host. An older run tells only its clock.
bool IsBoundByTransfers(const Reading& reading, const Machine& machine) {
  if (reading.timed_by != "host") return reading.timed_by == "transfers";
  return reading.has_transfers.value_or(!machine.name.ends_with(kHostClockSuffix));
}

// The first run from which on the case has done the work that it does in its latest.
size_t FirstRunOfLatestWork(const Series& series) {
  size_t first = 0;
  uint64_t work = 0;
  for (const Point& point : series.points) {
    if (point.run > series.latest_run || point.work == 0) continue;
    if (work != 0 && point.work != work) first = point.run;
    work = point.work;
  }
  return first;
}

Json SeriesJson(const Series& series, const Machine& machine) {
  const Reading& latest = series.latest;
  return {{"name", latest.name},
          {"formerNames", series.former_names},
          {"unit", latest.unit},
          {"higherIsBetter", latest.higher_is_better},
          {"isBoundByTransfers", IsBoundByTransfers(latest, machine)},
          {"work", latest.work},
          {"workSince", FirstRunOfLatestWork(series)},
          {"run", series.latest_run},
          {"value", OrNull(latest.value)},
          {"failure", latest.failure},
          {"bytes", latest.bytes},
          {"items", latest.items},
          {"flops", latest.flops},
          {"points", PointsText(series)}};
}

Json TextsOf(const std::vector<Cause>& causes) {
  Json texts = Json::array();
  for (const Cause& cause : causes) {
    if (cause.kind != Cause::Kind::kUnknown) texts.push_back(cause.text);
  }
  return texts;
}

Json ShiftJson(const Shift& shift, size_t series, const Machine& machine) {
  return {{"series", series},
          {"lastBefore", shift.last_before},
          {"firstAfter", shift.first_after},
          {"change", shift.change()},
          {"worsening", Worsening(shift, machine.series[series])}};
}

Json MachineJson(const Machine& machine, const Changes& changes) {
  Json json = {{"name", machine.name}};
  for (const char* key : {"runs", "series", "groups", "creeps", "driverChanges"})
    json[key] = Json::array();
  for (const MachineRun& run : machine.runs) {
    json["runs"].push_back({{"date", DateText(run.date)},
                            {"place", DateText(std::get<0>(run.Place()))},
                            {"commit", run.commit},
                            {"subject", run.subject},
                            {"isDirty", run.is_dirty},
                            {"isGiven", run.is_given},
                            {"device", run.device},
                            {"driver", run.driver}});
  }
  for (const Series& series : machine.series) json["series"].push_back(SeriesJson(series, machine));
  for (const auto& [series, standing] : changes.standings)
    json["series"][series]["standing"] = ShiftJson(standing, series, machine);
  for (const StepGroup& group : changes.groups) {
    Json steps = Json::array();
    for (const SeriesStep& step : group.steps) {
      steps.emplace_back(ShiftJson(step, step.series, machine))
          .update({{"range", {{"lastBefore", step.earliest - 1}, {"firstAfter", step.latest}}},
                   {"remark", RemarkOn(step, group, machine)},
                   {"why", TextsOf(CausesOf(step, machine.series[step.series]))}});
    }
    json["groups"].push_back(
        {{"lastBefore", group.last_before},
         {"firstAfter", group.first_after},
         {"range", group.IsUnsure(machine) ? Json{{"lastBefore", group.range.last_before},
                                                  {"firstAfter", group.range.first_after}}
                                           : Json()},
         {"cause", CauseOf(group, machine)},
         {"steps", std::move(steps)}});
  }
  for (const SeriesCreep& creep : changes.creeps)
    json["creeps"].push_back(ShiftJson(creep, creep.series, machine));
  for (const Gap& change : changes.driver_changes)
    json["driverChanges"].push_back(change.first_after);
  return json;
}

// Finds the history of a verdict's case.
class SeriesIndex {
 public:
  explicit SeriesIndex(const std::vector<Machine>& machines)
      : machines_(machines), places_(machines.size()) {
    for (size_t i = 0; i < machines.size(); ++i) {
      for (size_t j = 0; j < machines[i].series.size(); ++j) {
        places_[i].emplace(FullIdentity(machines[i].series[j].latest.name), j);
      }
    }
  }

  // [machine, series], or null. With no machine named, any on the same device will do; one with a
  // result that was given too comes first, and then the verdict's own.
  Json Find(const std::string& name, const std::set<std::string>& device_names,
            const std::string& own_machine, const std::optional<std::string>& named_machine) const {
    Json found;
    const std::string identity = FullIdentity(name);
    for (size_t i = 0; i < machines_.size(); ++i) {
      const Machine& machine = machines_[i];
      const auto place = places_[i].find(identity);
      if (place == places_[i].end()) continue;
      const MachineRun& run = machine.runs[machine.series[place->second].latest_run];
      if (named_machine
              ? machine.name != *named_machine && machine.name != *named_machine + kHostClockSuffix
              : !device_names.contains(StableName(run.device)))
        continue;
      if (found.is_null() || run.is_given || machine.name == own_machine)
        found = {i, place->second};
      if (run.is_given) break;
    }
    return found;
  }

 private:
  const std::vector<Machine>& machines_;
  std::vector<std::unordered_map<std::string, size_t>> places_;
};

Json VerdictJson(const Verdict& verdict, const ReportContent& content) {
  const SeriesIndex index(content.machines);
  // Runs of the first release lack the board and the model.
  const std::set<std::string> device = {verdict->next.StableDevices(),
                                        verdict->next.FormerDevices()};
  const std::string machine = verdict->next.MachineKey();
  Json cases = Json::array();
  for (const CaseVerdict& row : verdict->cases) {
    const auto own_device = row.device.empty() ? device : std::set{StableName(row.device)};
    cases.push_back({{"name", row.name},
                     {"why", TextsOf(row.comments.why)},
                     {"slowdown", row.Slowdown()},
                     {"title", TitleOf(row, verdict)},
                     {"status", NameOf(row.status)},
                     {"statusRank", static_cast<int>(row.status)},
                     {"isFailing", !row.passes()},
                     {"isTotal", verdict->IsTotal(row)},
                     {"metric", row.metric.name},
                     {"device", row.device},
                     {"word", StatusWord(row)},
                     {"reason", Cells(row, verdict).reason},
                     {"unit", row.metric.UnitName()},
                     {"share", OrNull(row.share)},
                     {"base", OrNull(row.base)},
                     {"next", OrNull(row.next)},
                     {"change", OrNull(row.change)},
                     {"interval", OrNull(row.interval)},
                     {"rerun", row.comments.rerun.published},
                     {"accept", row.comments.accept.published},
                     {"history", index.Find(row.name, own_device, machine, content.machine)}});
  }
  return {{"name", VerdictName(verdict->Code())}, {"headline", Headline(verdict)},
          {"setup", verdict->next.Description()}, {"remarks", Remarks(verdict)},
          {"threshold", verdict->threshold},      {"cases", std::move(cases)},
          {"timelines", TimelinesJson(verdict)}};
}

// Each size's `map` has a row for each value of its first axis, and a column for its second's.
Json TuningJson(const Tuning& tuning) {
  Json json = ToJson(tuning);
  json["headline"] = Headline(tuning);
  for (size_t i = 0; i < tuning.sizes.size(); ++i) {
    const std::optional<AxisMap> map = AxisMapOf(tuning.sizes[i]);
    if (!map) continue;
    for (const auto& changes : map->changes) {
      Json& row = json["sizes"][i]["map"].emplace_back(Json::array());
      for (const std::optional<double>& change : changes) row.push_back(OrNull(change));
    }
  }
  return json;
}

}  // namespace

std::string ReportHtml(const ReportContent& content) {
  Json data = {{"verdict", content.verdict ? VerdictJson(*content.verdict, content) : Json()},
               {"machines", Json::array()},
               {"tunings", Json::array()},
               {"machine", content.machine.value_or("")}};
  for (const Tuning& tuning : content.tunings) data["tunings"].push_back(TuningJson(tuning));
  for (size_t i = 0; i < content.machines.size(); ++i) {
    data["machines"].push_back(MachineJson(content.machines[i], content.changes[i]));
  }
  // With no '<' in it, no text can end the script element.
  return Replaced(kPage, kDataMark, Replaced(JsonLine(data), "<", "\\u003c"));
}

}  // namespace clgate
