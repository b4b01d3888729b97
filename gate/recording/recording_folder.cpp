#include "gate/recording/recording_folder.hpp"

#include <fmt/core.h>

#include <set>

#include "gate/recording/workload_text.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"
#include "protocol/result_format.hpp"
#include "recorder/records_json.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

constexpr int kRecordingSchema = 1;

std::map<std::string, std::string> WorkloadFiles(const Recording& recording) {
  std::map<std::string, std::string> files;
  for (const UseRecord& use : recording.uses) {
    for (const LaunchRecord& sample : use.samples) {
      if (sample.obstacle.empty()) files[WorkloadFileName(use, sample)] = WorkloadText(use, sample);
    }
  }
  return files;
}

// The data files and the programs' folders.
std::set<fs::path> InputsOf(const Recording& recording) {
  static const Pattern kHashName(R"([0-9a-f]+(\.bin)?)");
  std::set<fs::path> inputs;
  const auto add = [&](const fs::path& folder, const std::string& name) {
    if (name.empty()) return;
    if (!kHashName.MatchesWhole(name)) throw UsageError(fmt::format("'{}' is no hash", name));
    inputs.insert(folder / name);
  };
  for (const UseRecord& use : recording.uses) {
    for (const LaunchRecord& sample : use.samples) {
      if (!sample.obstacle.empty()) continue;
      add(recorder::kProgramsFolder, sample.program.id);
      for (const MemoryRecord& memory : sample.memories) {
        add(recorder::kDataFolder, memory.before);
        add(recorder::kDataFolder, memory.after);
      }
    }
  }
  for (const DownloadRecord& download : recording.downloads)
    add(recorder::kDataFolder, download.content.after);
  return inputs;
}

nlohmann::json CountsJson(const Counts& counts) {
  nlohmann::json json;
  for (size_t i = 0; i < counts.size(); ++i) json[kCountNames.at(i)] = counts.at(i);
  return json;
}

Counts CountsIn(const nlohmann::json& json) {
  Counts counts{};
  for (size_t i = 0; i < counts.size(); ++i) counts.at(i) = json.at(kCountNames.at(i));
  return counts;
}

Recording RecordingIn(const nlohmann::json& index, const fs::path& folder) {
  if (index.at("schema") != kRecordingSchema) {
    throw UsageError(fmt::format("it has schema {}, and this clgate reads {}",
                                 index["schema"].dump(), kRecordingSchema));
  }
  Recording recording{{folder},
                      index.at("uses"),
                      CountsIn(index.at("counts")),
                      CountsIn(index.at("second_counts")),
                      index.at("allocates_in_several_threads"),
                      index.at("arguments"),
                      index.at("code"),
                      index.at("downloads"),
                      index.at("has_steady_result")};
  for (const UseRecord& use : recording.uses) {
    double weights = 0;
    for (const LaunchRecord& sample : use.samples) weights += sample.weight;
    if (use.launches == 0 || use.device_ns <= 0 || (weights <= 0 && !use.samples.empty()))
      throw UsageError(fmt::format("'{}' has no launches, or no time", use.kernel));
  }
  if (InputsOf(recording).empty() || recording.Weights().empty())
    throw UsageError("it has no launch to replay");
  return recording;
}

// By what they say, since git or an editor may change their bytes.
bool AreEdited(const std::map<std::string, std::string>& files, const fs::path& folder) {
  size_t found = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path name = entry.path().lexically_relative(folder);
    if (name == kRecordingIndex || name.filename().string().starts_with('.') ||
        !Lowercase(name.extension().string()).starts_with(".json"))
      continue;
    if (!files.contains(name) ||
        ParseJson(ReadText(entry), entry.path()) != Json::parse(files.at(name)))
      return true;
    ++found;
  }
  return found != files.size();
}

}  // namespace

void WriteRecording(const Recording& recording, const fs::path& folder, DataFiles how) {
  CreateFolder(folder);
  for (const fs::path& input : InputsOf(recording)) {
    CreateFolder((folder / input).parent_path());
    if (how == DataFiles::kLinked) {
      fs::create_symlink(recording.PathOf(input), folder / input);
      continue;
    }
    std::error_code on_other_disk;
    if (how == DataFiles::kMoved)
      fs::rename(fs::canonical(recording.PathOf(input)), folder / input, on_other_disk);
    if (how == DataFiles::kCopied || on_other_disk) {
      fs::copy(recording.PathOf(input), folder / input, fs::copy_options::recursive);
    }
  }
  for (const auto& [name, text] : WorkloadFiles(recording)) WriteFile(folder / name, text);
  const nlohmann::json index = {
      {"schema", kRecordingSchema},
      {"uses", recording.uses},
      {"counts", CountsJson(recording.counts)},
      {"second_counts", CountsJson(recording.second_counts)},
      {"allocates_in_several_threads", recording.allocates_in_several_threads},
      {"arguments", recording.arguments},
      {"code", recording.code},
      {"downloads", recording.downloads},
      {"has_steady_result", recording.has_steady_result}};
  WriteFile(folder / kRecordingIndex, JsonLine(index) + '\n');
}

std::optional<StoredRecording> ReadRecording(const fs::path& folder) {
  const fs::path path = folder / kRecordingIndex;
  if (std::error_code ignored; !fs::exists(path, ignored)) return std::nullopt;
  const nlohmann::json index = ParseJson(ReadText(path), path);
  StoredRecording stored;
  std::map<std::string, std::string> files;
  try {
    stored.recording = RecordingIn(index, folder);
    files = WorkloadFiles(stored.recording);
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{}: not a usable index: {}", path.string(), JsonFault(error)));
  }
  stored.is_edited = AreEdited(files, folder);
  return stored;
}

void RequireReplaceable(const fs::path& folder) {
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return;
  const std::optional<StoredRecording> stored = ReadRecording(folder);
  if (stored && !stored->is_edited) return;
  throw UsageError(
      fmt::format("{} {}. Name a new folder, or remove this one", folder.string(),
                  stored ? "is a recording that has been edited" : "holds something else"));
}

void RemoveRecording(const fs::path& folder) {
  const std::optional<StoredRecording> stored = ReadRecording(folder);
  if (!stored) return;
  for (const fs::path& input : InputsOf(stored->recording)) fs::remove_all(folder / input);
  for (const auto& [name, text] : WorkloadFiles(stored->recording)) fs::remove(folder / name);
  fs::remove(folder / kRecordingIndex);
}

}  // namespace clgate
