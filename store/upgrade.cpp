#include "store/upgrade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "io/error.hpp"
#include "io/file.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"
#include "protocol/result_format.hpp"
#include "store/redaction.hpp"

namespace clgate {
namespace {

// Release 0.1 stored the values of the driver's settings, as in "PoCL 3.1 POCL_AFFINITY=1".
std::string WithDigests(const std::string& driver) {
  std::string text;
  std::optional<std::string> value;
  const auto end_setting = [&] { text += value ? DigestOf(*value) : ""; };
  static const Pattern kSetting("^[A-Za-z][A-Za-z0-9]*_[A-Za-z0-9_]+=");
  for (const std::string_view word : Split(driver, ' ')) {
    const size_t start = word.find('=') + 1;
    if (start > 0 && start < 100 && kSetting.IsFoundIn(std::string(word.substr(0, start)))) {
      end_setting();
      (text += ' ') += word.substr(0, start);
      value = word.substr(start);
    } else {
      (value.has_value() ? *value : text).append(" ").append(word);
    }
  }
  end_setting();
  return text.substr(1);
}

// Release 0.1 told a wrong output only by the start of its message.
bool TellsOfWrongOutput(const Json& object, const char* key) {
  return object.contains(key) && object[key].is_string() &&
         object[key].get_ref<const std::string&>().starts_with("wrong result: ");
}

// Release 0.1 guessed a buffer's type from its data wherever the parameter did not tell it.
std::string DeclaredTypeOf(const Json& sample, size_t place) {
  const Json& memory = sample.at("memories").at(place);
  const std::string type = memory.at("type");
  const bool is_declared = std::ranges::all_of(sample.at("arguments"), [&](const Json& argument) {
    return argument.value("kind", "") != "memory" || argument.value("memory", size_t{0}) != place ||
           argument.value("type", "") == type;
  });
  return is_declared || !memory.value("image", Json::array()).empty() ? type : "";
}

void UpgradeRecordingIndex(Json& index) {
  for (const char* key : {"flows", "second_flows", "outputs"}) index.emplace(key, Json::array());
  index.emplace("is_flow_cut", false);
  index.emplace("failed_builds", 0);
  for (const char* key : {"last_device", "identity"}) index.emplace(key, "");
  for (const char* key : {"counts", "second_counts"}) {
    index.at(key).emplace("copies", 0);
    for (const char* peak : {"thread_peaks", "largest_thread_peak"})
      index.at(key).emplace(peak, Json(index.at(key).at("peak_memory")));
  }
  for (Json& use : index.at("uses")) {
    for (Json& sample : use.at("samples")) {
      sample.emplace("is_replay_wrong", TellsOfWrongOutput(sample, "obstacle"));
      for (size_t place = 0; place < sample.at("memories").size(); ++place)
        sample["memories"][place].emplace("values", DeclaredTypeOf(sample, place));
    }
  }
}

void UpgradeFailedRow(Json& row) {
  row.emplace("wrong_result", TellsOfWrongOutput(row, "error_message"));
  // Release 0.1 told where a suite had died only by these messages.
  const Json message = row.value("error_message", Json());
  if (message == "the suite stopped during this case") row.emplace(kStopped, kDuringCase);
  if (message == "the suite stopped before this case ended") row.emplace(kStopped, kBeforeCase);
}

void UpgradeHistoryRun(Json& run) {
  if (run.contains("driver")) run["driver"] = WithDigests(run["driver"]);
  // Only git can have given a run both of these.
  run.emplace("follows_commit", run.contains("order") && !run.value("subject", "").empty());
}

}  // namespace

void Upgrade(StoredFile kind, Json& file) {
  if (kind == StoredFile::kRecording) UpgradeRecordingIndex(file);
  if (kind == StoredFile::kHistoryRun) UpgradeHistoryRun(file);
  if (kind == StoredFile::kFailedRow) UpgradeFailedRow(file);
}

void ReadStored(StoredFile kind, const std::filesystem::path& path,
                const std::function<void(const Json&)>& read) {
  constexpr std::array kNouns = {"run", "index", "verdict", "result of tune"};
  Json file = ParseJson(ReadText(path), path);
  try {
    if (file.contains("benchmarks"))
      throw UsageError(kind == StoredFile::kHistoryRun
                           ? "these are results; `clgate history add` makes a run from them"
                           : "these are results, and not what --json wrote");
    if (file.at("schema") != kStoredSchema)
      throw UsageError(fmt::format("it has schema {}, and this clgate reads {}",
                                   JsonLine(file["schema"]), kStoredSchema));
    Upgrade(kind, file);
    read(file);
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{}: not a usable {}: {}", path.string(),
                                 kNouns.at(static_cast<size_t>(kind)), JsonFault(error)));
  }
}

std::string FirstBlobName(std::string_view content) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(content));
}

}  // namespace clgate
