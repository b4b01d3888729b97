#include "gate/history/run_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "gate/history/unit.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/json_text.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"
#include "store/upgrade.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestFolder = 140;

// Seven digits say more than any timer, and keep the files short.
double Rounded(double figure) {
  return std::strtod(fmt::format("{:.7g}", figure).c_str(), nullptr);
}

// Defaults are left out, since a history has many thousands of these.
Json ReadingJson(const Reading& reading) {
  Json json = {{"name", reading.name}};
  const auto put = [&](const char* key, double figure) {
    if (figure != 0) json[key] = Rounded(figure);
  };
  if (reading.value) json["value"] = Rounded(*reading.value);
  put("low", reading.low);
  put("high", reading.high);
  if (reading.unit != Reading().unit) json["unit"] = reading.unit;
  if (reading.higher_is_better) json["better"] = "higher";
  if (!reading.work.empty()) json["work"] = reading.work;
  if (!reading.timed_by.empty()) json["timed_by"] = reading.timed_by;
  if (reading.has_transfers) json["transfers"] = *reading.has_transfers;
  put("bytes", reading.bytes);
  put("items", reading.items);
  put("flops", reading.flops);
  if (!reading.failure.empty()) json["failure"] = reading.failure;
  if (!reading.kernels.empty()) json["launched"] = ToJson(reading.kernels);
  return json;
}

Reading ReadingIn(const Json& json) {
  Reading reading{.name = json.at("name"),
                  .low = json.value("low", 0.0),
                  .high = json.value("high", 0.0),
                  .unit = json.value("unit", "ns"),
                  .higher_is_better = json.value("better", "") == "higher",
                  .work = json.value("work", ""),
                  .timed_by = json.value("timed_by", ""),
                  .bytes = json.value("bytes", 0.0),
                  .items = json.value("items", 0.0),
                  .flops = json.value("flops", 0.0),
                  .failure = json.value("failure", "")};
  if (json.contains("value")) reading.value = json["value"].get<double>();
  if (json.contains("transfers")) reading.has_transfers = json["transfers"].get<bool>();
  if (json.contains("launched")) reading.kernels = KernelsIn(json["launched"]);
  const PlainUnit unit = PlainUnit::Of(reading.unit);
  reading.unit = unit.name;
  if (reading.value) *reading.value *= unit.factor;
  reading.low *= unit.factor;
  reading.high *= unit.factor;
  return reading;
}

// With one case to a line.
std::string RunText(const HistoryRun& run) {
  Json head = {{"schema", kStoredSchema},        {"machine", run.machine},
               {"date", DateText(run.date)},     {"commit", run.commit},
               {"subject", run.subject},         {"dirty", run.is_dirty},
               {"device", run.device},           {"driver", run.driver},
               {"driver_hash", run.driver_hash}, {"id", run.id}};
  if (run.order != Date())
    head.update({{"order", DateText(run.order)}, {"follows_commit", run.follows_commit}});
  if (run.ancestors > 0) head["ancestors"] = run.ancestors;
  for (const auto& [family, was] : run.renames)
    head["renames"].push_back({{"family", family}, {"was", was}});
  std::vector<std::string> lines(run.readings.size());
  std::ranges::transform(run.readings, lines.begin(),
                         [](const Reading& reading) { return JsonLine(ReadingJson(reading)); });
  std::string text = JsonLine(head);
  text.pop_back();
  return fmt::format("{},\"cases\":[\n{}\n]}}\n", text, fmt::join(lines, ",\n"));
}

HistoryRun RunIn(const Json& json) {
  const std::optional<Date> date = ParseDate(json.at("date").get<std::string>());
  if (!date) throw UsageError("its date is not in ISO 8601");
  HistoryRun run{{.machine = json.at("machine"),
                  .date = *date,
                  .order = ParseDate(json.value("order", "")).value_or(Date()),
                  .commit = json.value("commit", ""),
                  .subject = json.value("subject", ""),
                  .is_dirty = json.value("dirty", false),
                  .device = json.value("device", ""),
                  .driver = json.value("driver", ""),
                  .driver_hash = json.value("driver_hash", "")}};
  run.id = json.value("id", "");
  run.follows_commit = json.at("follows_commit");
  run.ancestors = json.value("ancestors", uint64_t{0});
  for (const Json& rename : json.value("renames", Json::array())) {
    run.renames.push_back({rename.at("family"), rename.at("was")});
  }
  for (const Json& row : json.at("cases")) run.readings.push_back(ReadingIn(row));
  return run;
}

}  // namespace

HistoryRun ReadRun(const fs::path& file) {
  HistoryRun run;
  ReadStored(StoredFile::kHistoryRun, file, [&](const Json& json) { run = RunIn(json); });
  return run;
}

std::vector<fs::path> RunFilesIn(const fs::path& history) {
  std::error_code error;
  if (!fs::exists(history, error) && !error) return {};
  return JsonFilesIn(history, /*may_be_none=*/true);
}

std::optional<std::string> FormerMachineIn(const fs::path& history, const Setup& setup) {
  const std::string name = setup.FormerMachineKey();
  if (name == setup.MachineKey()) return std::nullopt;
  const std::vector<fs::path> files = RunFilesIn(history / Slug(name).substr(0, kLongestFolder));
  if (files.empty()) return std::nullopt;
  const std::string last = StableName(ReadRun(files.back()).device);
  return last == setup.StableDevices() || last == StableName(setup.device) ? std::optional(name)
                                                                           : std::nullopt;
}

// A file is named DATE_COMMIT_ID_CONTENT, of which the last three are hashes. With the content in
// the name, two branches that file one run under two subjects still merge.
RunStore::RunStore(fs::path history) : history_(std::move(history)) {
  for (const fs::path& file : RunFilesIn(history_)) {
    const std::string stem = file.stem();
    const std::vector<std::string_view> parts = Split(stem, '_');
    if (parts.size() != 4) continue;
    ids_.emplace(parts[2]);
    filings_.insert(stem.substr(0, stem.rfind('_')));
  }
}

std::optional<fs::path> RunStore::Add(const HistoryRun& run) {
  std::string date = DateText(run.date);
  std::erase_if(date, [](char letter) { return letter == '-' || letter == ':'; });
  const std::string filing = fmt::format("{}_{:.6}_{}", date, HashText(run.commit), run.id);
  if (!filings_.insert(filing).second) return std::nullopt;
  ids_.insert(run.id);
  // A machine's name is a user's text, so only its letters and digits go into the path.
  const std::string machine = Slug(run.machine).substr(0, kLongestFolder);
  const fs::path folder = history_ / (machine.empty() ? kUnnamedMachine : machine);
  const std::string text = RunText(run);
  fs::path file = folder / fmt::format("{}_{:.6}.json", filing, HashText(text));
  CreateFolder(folder);
  StoreFile(file, text);
  return file;
}

}  // namespace clgate
