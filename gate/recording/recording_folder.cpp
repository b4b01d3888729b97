#include "gate/recording/recording_folder.hpp"

#include <fmt/core.h>

#include <set>

#include "gate/recording/workload_text.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"
#include "protocol/result_format.hpp"
#include "recorder/content_names.hpp"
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

Counts CountsIn(nlohmann::json json) {
  json.emplace("thread_peaks", json.at("peak_memory"));  // which release 0.1 did not store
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
    if (name == kRecordingIndex || name.string().starts_with(".draft-") ||
        name.filename().string().starts_with('.') ||
        !Lowercase(name.extension().string()).starts_with(".json"))
      continue;
    if (!files.contains(name) ||
        ParseJson(ReadText(entry), entry.path()) != Json::parse(files.at(name)))
      return true;
    ++found;
  }
  return found != files.size();
}

// All that belongs to the recording, but its index.
std::set<fs::path> EntriesOf(const Recording& recording) {
  std::set<fs::path> entries = InputsOf(recording);
  for (const auto& [name, text] : WorkloadFiles(recording)) entries.insert(name);
  return entries;
}

// Git may change the line endings.
std::string WithoutCarriageReturns(std::string text) {
  std::erase(text, '\r');
  return text;
}

bool IsAsRecorded(const recorder::ProgramRecord& program, const fs::path& folder) {
  std::map<std::string, std::string> contents;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (!file.is_directory()) contents[file.path().lexically_relative(folder)] = ReadFile(file);
  }
  if (recorder::IdOfProgram(program, contents) == program.id) return true;
  for (auto& [name, text] : contents) text = WithoutCarriageReturns(text);
  return recorder::IdOfProgram(program, contents) == program.id;
}

// One of the entries that is not as it was written, so that replacing it would lose an edit. Data
// and programs are named for their content.
std::optional<fs::path> FirstEditedEntry(const Recording& recording, const fs::path& folder) {
  for (const auto& [name, text] : WorkloadFiles(recording)) {
    if (fs::exists(folder / name) && WithoutCarriageReturns(ReadFile(folder / name)) != text)
      return name;
  }
  std::map<std::string, recorder::ProgramRecord> programs;
  for (const UseRecord& use : recording.uses) {
    for (const LaunchRecord& sample : use.samples) programs[sample.program.id] = sample.program;
  }
  for (const fs::path& input : InputsOf(recording)) {
    const fs::path path = folder / input;
    if (!fs::exists(path)) continue;
    if (fs::is_directory(path)
            ? !IsAsRecorded(programs[input.filename()], path)
            : recorder::HashOf(ReadFile(path)) != input.stem() && HashOfFile(path) != input.stem())
      return input;
  }
  return std::nullopt;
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
  const nlohmann::json index = {{"schema", kRecordingSchema},
                                {"uses", recording.uses},
                                {"counts", CountsJson(recording.counts)},
                                {"second_counts", CountsJson(recording.second_counts)},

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
  const auto is_draft = [](const fs::directory_entry& entry) {
    return entry.path().filename().string().starts_with(".draft-");
  };
  if (!fs::exists(folder) ||
      (fs::is_directory(folder) && std::ranges::all_of(fs::directory_iterator(folder), is_draft)))
    return;
  const std::optional<StoredRecording> stored = ReadRecording(folder);
  std::string fault = "holds something else";
  if (stored) {
    const std::optional<fs::path> file = FirstEditedEntry(stored->recording, folder);
    if (!file && !stored->is_edited) return;
    fault = "is a recording that has been edited" + (file ? ", in " + file->string() : "");
  }
  throw UsageError(
      fmt::format("{} {}. Name a new folder, or remove this one", folder.string(), fault));
}

void ReplaceRecording(const Recording& recording, const fs::path& folder) {
  try {
    const TemporaryFolder draft(folder);
    WriteRecording(recording, draft.path(), DataFiles::kMoved);
    RequireReplaceable(folder);  // an edit may have come while the program ran
    const std::optional<StoredRecording> earlier = ReadRecording(folder);
    std::set<fs::path> outdated = earlier ? EntriesOf(earlier->recording) : std::set<fs::path>();
    const std::set<fs::path> entries = EntriesOf(recording);
    for (const fs::path& entry : entries) CreateFolder((folder / entry).parent_path());
    // From here on nothing needs room on the disk.
    for (const fs::path& entry : entries) {
      outdated.erase(entry);
      if (fs::is_directory(folder / entry)) fs::remove_all(folder / entry);
      fs::rename(draft.path() / entry, folder / entry);
    }
    fs::rename(draft.path() / kRecordingIndex, folder / kRecordingIndex);
    for (const fs::path& entry : outdated) fs::remove_all(folder / entry);
  } catch (const fs::filesystem_error& error) {
    throw UsageError(fmt::format("cannot write {}: {}", folder.string(), error.what()));
  }
}

}  // namespace clgate
