#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "gate/outputs/json_figures.hpp"
#include "gate/outputs/outputs.hpp"
#include "io/error.hpp"
#include "io/json_text.hpp"
#include "store/upgrade.hpp"

namespace clgate {
namespace {

Json SideJson(const Setup& setup) {
  Json json = {{"device", setup.device},           {"device_type", setup.device_type},
               {"platform", setup.platform},       {"driver", setup.driver},
               {"driver_hash", setup.driver_hash}, {"cpu_model", setup.cpu_model}};
  if (!setup.board.empty()) json["board"] = setup.board;
  if (!setup.model_id.empty()) json["model_id"] = setup.model_id;
  return json;
}

Json CaseJson(const CaseVerdict& row) {
  Json json = {{"name", row.name},
               {"metric", row.metric.name},
               {"status", NameOf(row.status)},
               {"checked", row.checked},
               {"base", OrNull(row.base)},
               {"new", OrNull(row.next)},
               {"change", OrNull(row.change)},
               {"interval", OrNull(row.interval)},
               {"reason", row.reason},
               {"better", row.metric.better == Direction::kHigher ? "higher" : "lower"}};
  json["threshold"] = row.threshold;
  if (!row.was.empty()) json["was"] = row.was;
  if (row.lacks_base) json["lacks_base"] = true;
  if (row.is_identical) json["identical"] = true;
  for (const Cause& cause : row.comments.why)
    json["why"].push_back({{"kind", NameOf(cause.kind)}, {"text", cause.text}});
  if (row.share) json["share"] = *row.share;
  if (row.rounds > 0) json["rounds"] = row.rounds;
  if (!row.device.empty()) json["device"] = row.device;
  if (!row.comments.rerun.empty()) json["rerun"] = row.comments.rerun.published;
  if (!row.comments.accept.empty()) json["accept"] = row.comments.accept.published;
  if (!row.comments.entry.empty()) json["entry"] = Json::parse(row.comments.entry);
  return json;
}

CaseVerdict CaseIn(const Json& json, double usual_threshold) {
  const std::optional<Status> status = StatusNamed(json.at("status").get<std::string>());
  if (!status) throw UsageError("unknown status " + JsonLine(json["status"]));
  CaseVerdict row{.name = json.at("name"),
                  .metric = Metric::Named(json.at("metric")),
                  .status = *status,
                  .reason = json.value("reason", ""),
                  .checked = json.value("checked", false),
                  .base = FigureIn(json.value("base", Json())),
                  .next = FigureIn(json.value("new", Json())),
                  .change = FigureIn(json.value("change", Json())),
                  .rounds = json.value("rounds", size_t{0}),
                  .device = json.value("device", ""),

                  .threshold = json.value("threshold", usual_threshold),
                  .was = json.value("was", ""),
                  .lacks_base = json.value("lacks_base", false),
                  .share = FigureIn(json.value("share", Json())),
                  .is_identical = json.value("identical", false),
                  .comments = {{}, {json.value("rerun", "")}, {json.value("accept", "")}}};
  for (const Json& cause : json.value("why", Json::array())) {
    // A later release may know more kinds.
    if (const auto kind = CauseKindNamed(cause.at("kind").get<std::string>()))
      row.comments.why.push_back({*kind, cause.at("text")});
  }
  row.metric.better = json.value("better", "") == "higher" ? Direction::kHigher : Direction::kLower;
  if (json.contains("entry")) row.comments.entry = SpacedJsonLine(json["entry"]);
  row.interval = IntervalIn(json.value("interval", Json()));
  return row;
}

Findings FindingsIn(const Json& json) {
  const std::vector<std::string> none;
  Findings verdict{.base = Setup::FromContext(json.value("base", Json::object())),
                   .next = Setup::FromContext(json.value("new", Json::object())),
                   .method = json.value("method", ""),
                   .threshold = json.value("threshold", 0.0),
                   .shard = Shard::Parse(json.value("shard", "1/1")),
                   .notes = json.value("notes", none),
                   .faults = json.value("faults", none)};
  verdict.next.coverage = FigureIn(json.value("coverage", Json()));
  if (const Json comparison = json.value("comparison", Json()); !comparison.is_null()) {
    verdict.comparison = {comparison.at("base_code"), comparison.at("new_code"),
                          comparison.at("of_sources"), comparison.at("selection"),
                          comparison.at("config")};
  }
  for (const std::string& name : json.value("metrics", none))
    verdict.metrics.push_back(Metric::Named(name));
  for (const Json& view : json.value("timelines", Json::array())) {
    verdict.timelines.push_back({view.at("title"), view.at("span_ns")});
    for (const Json& lane : view.at("lanes"))
      verdict.timelines.back().lanes.push_back({lane.at("name"), lane.at("base"), lane.at("new")});
  }
  for (const Json& row : json.at("cases")) verdict.cases.push_back(CaseIn(row, verdict.threshold));
  if (json.at("verdict").get<std::string>() != VerdictName(verdict.Code())) {
    throw UsageError("its verdict does not follow from its cases");
  }
  return verdict;
}

}  // namespace

Json TimelinesJson(const Verdict& verdict) {
  Json views = Json::array();
  for (const TimelineView& view : verdict->timelines) {
    Json lanes = Json::array();
    for (const auto& [name, base, next] : view.lanes)
      lanes.push_back({{"name", name}, {"base", base}, {"new", next}});
    views.push_back({{"title", view.title}, {"span_ns", view.span_ns}, {"lanes", lanes}});
  }
  return views;
}

std::string JsonText(const Verdict& verdict) {
  Json json = {{"schema", kStoredSchema},
               {"verdict", VerdictName(verdict->Code())},
               {"geomean_change", OrNull(verdict->GeomeanChange())},
               {"base", SideJson(verdict->base)},
               {"new", SideJson(verdict->next)},
               {"method", verdict->method},
               {"threshold", verdict->threshold},
               {"metrics", Json::array()},
               {"shard", verdict->shard.Text()},
               {"faults", verdict->faults},
               {"notes", verdict->notes},
               {"cases", Json::array()}};
  if (verdict->next.coverage) json["coverage"] = *verdict->next.coverage;
  if (const Comparison& comparison = verdict->comparison; !comparison.selection.empty()) {
    json["comparison"] = {{"base_code", comparison.base_code},
                          {"new_code", comparison.new_code},
                          {"of_sources", comparison.is_of_sources},
                          {"selection", comparison.selection},
                          {"config", comparison.config}};
  }
  if (!verdict->timelines.empty()) json["timelines"] = TimelinesJson(verdict);
  for (const Metric& metric : verdict->metrics) json["metrics"].push_back(metric.name);
  for (const CaseVerdict& row : verdict->cases) json["cases"].push_back(CaseJson(row));
  return IndentedJson(json);
}

Verdict ReadVerdict(const std::filesystem::path& path) {
  Findings findings;
  ReadStored(StoredFile::kVerdict, path, [&](const Json& json) { findings = FindingsIn(json); });
  return Verdict(std::move(findings));
}

}  // namespace clgate
