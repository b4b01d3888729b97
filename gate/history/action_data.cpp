#include "gate/history/action_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "gate/history/action_names.hpp"
#include "gate/history/unit.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/json_text.hpp"
#include "io/pattern.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

constexpr double kLastMillisecond = 253402300799999;  // of the year 9999

// Blanks stand in for the assignment, so that the parser's positions are the file's.
Json ParseScript(const std::filesystem::path& file) {
  std::string text = ReadText(file);
  RequireUtf8Text(text, file);
  const size_t start = std::min(text.find('{'), text.size());
  std::replace_if(
      text.begin(), text.begin() + static_cast<ptrdiff_t>(start),
      [](char letter) { return letter != '\n'; }, ' ');
  text.erase(text.find_last_not_of("; \t\r\n") + 1);
  Json data = text.empty() ? Json() : ParseJson(text, file);
  if (!data.contains("entries") || !data["entries"].is_object()) {
    throw UsageError(file.string() +
                     ": not a data.js of github-action-benchmark: it has no \"entries\"");
  }
  return data;
}

// These are stored in nanoseconds, and other units are converted when the run is read. A run's id
// follows from what is stored, so with a longer list, runs would be imported a second time.
std::optional<double> StoredFactorOf(std::string_view unit) {
  static const std::map<std::string_view, double> kFactors = {
      {"ps", 1e-3},     {"ns", 1},   {"us", 1e3}, {"\u00b5s", 1e3},
      {"\u03bcs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  for (const std::string_view suffix : {"/iter", "/op"}) {
    if (unit.ends_with(suffix)) unit.remove_suffix(suffix.size());
  }
  const auto found = kFactors.find(unit);
  return found == kFactors.end() ? std::nullopt : std::optional(found->second);
}

// Some are in quotes, with or without commas between their thousands.
std::optional<double> NumberIn(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (!value.is_string()) return std::nullopt;
  static const Pattern kGrouped(R"(\d{1,3}(,\d{3})+(\.\d*)?)");
  std::string text(Trim(value.get_ref<const std::string&>()));
  if (kGrouped.MatchesWhole(text)) std::erase(text, ',');
  return ParseWithUnit(text, "");
}

std::vector<ActionBench> BenchesOf(const Json& entry, std::set<std::string>& warnings) {
  std::vector<ActionBench> benches;
  for (const Json& bench : entry.at("benches")) {
    if (bench.value("value", Json()).is_null()) continue;  // a complexity fit
    const std::string name = bench.at("name");
    if (const std::optional<double> value = NumberIn(bench["value"])) {
      benches.push_back({name, *value, bench.value("unit", "")});
    } else {
      warnings.insert(fmt::format("'{}' is left out where its value is {}, which is no number",
                                  name, JsonLine(bench["value"])));
    }
  }
  return benches;
}

// As Google Benchmark's rows, so that repetitions and aggregates are read as in any other file.
HistoryRun RunOfEntry(const Json& entry, const std::vector<ActionBench>& benches,
                      const std::string& machine) {
  const double milliseconds = entry.at("date");
  if (milliseconds < 0 || milliseconds > kLastMillisecond)
    throw UsageError("its date is out of range");
  const Date date{std::chrono::milliseconds(static_cast<int64_t>(milliseconds))};
  Json rows = Json::array();
  std::map<std::string, std::string> other_units;
  for (const auto& [name, value, unit] : benches) {
    const std::optional<double> factor = StoredFactorOf(unit);
    if (!factor) other_units[PlainName(name)] = unit;
    rows.push_back({{"name", name}, {"real_time", value * factor.value_or(1)}});
  }
  const Json context = {{"date", DateText(date)},
                        {"commit", entry.at("commit").at("id").get<std::string>()}};
  HistoryRun run = HistoryRun::Of(
      Results::FromJson({{"context", context}, {"benchmarks", rows}}, "its benches"), machine);
  run.subject = Trim(Split(entry["commit"].value("message", ""), '\n').front());
  if (const Json time = entry["commit"].value("timestamp", Json()); time.is_string()) {
    run.order = ParseDate(time.get<std::string>()).value_or(Date());
    run.follows_commit = run.order != Date();
  }
  const std::string tool = entry.value("tool", "");
  for (Reading& reading : run.readings) {
    if (const auto unit = other_units.find(reading.name); unit != other_units.end())
      reading.unit = unit->second;
    const bool is_rate = PlainUnit::Of(reading.unit).is_rate();
    reading.higher_is_better =
        tool == "customBiggerIsBetter" || (is_rate && tool != "customSmallerIsBetter");
  }
  return run;
}

}  // namespace

ImportedRuns ReadActionData(const std::filesystem::path& file, const std::string& only_suite,
                            const std::optional<std::string>& machine) {
  const Json data = ParseScript(file);
  const Json& entries = data["entries"];
  ImportedRuns imported;
  std::vector<std::string> suites;
  for (const auto& suite : entries.items()) {
    suites.push_back(suite.key());
    if (!only_suite.empty() && suite.key() != only_suite) continue;
    // Suites often hold the same cases from different systems, and must not share a series.
    std::string name = machine.value_or(suite.key());
    if (machine && only_suite.empty() && entries.size() > 1) name += ": " + suite.key();
    const auto for_each_entry = [&](const auto& step) {
      for (size_t i = 0; i < suite.value().size(); ++i) {
        try {
          step(suite.value().at(i), BenchesOf(suite.value().at(i), imported.warnings));
        } catch (const std::exception& error) {
          throw UsageError(Printable(fmt::format("{}: entries[{}][{}]: {}", file.string(),
                                                 JsonLine(suite.key()), i, JsonFault(error))));
        }
      }
    };
    SeriesNamer namer;
    for_each_entry([&](const Json& /*entry*/, const auto& benches) { namer.Note(benches); });
    for_each_entry([&](const Json& entry, std::vector<ActionBench> benches) {
      namer.Rename(benches, imported.warnings);
      imported.runs.push_back(RunOfEntry(entry, benches, name));
    });
  }
  if (!imported.runs.empty()) return imported;
  if (only_suite.empty()) throw UsageError(file.string() + " holds no run");
  throw UsageError(Printable(fmt::format("{} holds no run of '{}'; its suites are: {}",
                                         file.string(), only_suite, fmt::join(suites, ", "))));
}

}  // namespace clgate
