#include "gate/recording/recording_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "gate/recording/workload_text.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/pattern.hpp"
#include "io/sparse_file.hpp"
#include "io/text.hpp"
#include "protocol/result_format.hpp"
#include "recorder/records_json.hpp"
#include "store/upgrade.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kChecksum = "checksum";  // of the rest of the index

std::map<std::string, std::string> WorkloadFiles(const Recording& recording) {
  std::map<std::string, std::string> files;
  for (const UseRecord& use : recording.uses) {
    for (const LaunchRecord& sample : use.samples) {
      if (sample.not_replayable_reason.empty())
        files[WorkloadFileName(use, sample)] = WorkloadText(use, sample);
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
      if (!sample.not_replayable_reason.empty()) continue;
      add(recorder::kProgramsFolder, sample.program.id);
      for (const MemoryRecord& memory : sample.memories) {
        add(recorder::kDataFolder, memory.before);
        add(recorder::kDataFolder, memory.after);
      }
      for (const LaunchRecord& earlier : sample.setup) {
        for (const MemoryRecord& memory : earlier.memories)
          add(recorder::kDataFolder, memory.before);
      }
    }
  }
  for (const auto* run : {&recording.flows, &recording.second_flows}) {
    for (const FlowRecord& process : *run) add(recorder::kDataFolder, process.file);
  }
  for (const recorder::OutputRecord& output : recording.outputs)
    add(recorder::kDataFolder, output.words);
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
  Recording recording{{{folder}},
                      index.at("uses"),
                      CountsIn(index.at("counts")),
                      CountsIn(index.at("second_counts")),

                      index.at("arguments"),
                      index.at("code"),
                      index.at("flows"),
                      index.at("second_flows"),
                      index.at("is_flow_cut"),
                      index.at("failed_builds"),
                      index.at("last_device"),
                      index.at("identity"),
                      index.at("outputs")};
  for (const UseRecord& use : recording.uses) {
    double weights = 0;
    for (const LaunchRecord& sample : use.samples) weights += sample.weight;
    if (use.launches == 0 || use.device_ns <= 0 || (weights <= 0 && !use.samples.empty()))
      throw UsageError(fmt::format("'{}' has no launches, or no time", use.kernel));
  }
  if (InputsOf(recording).empty()) throw UsageError("it has no launch to replay");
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

std::map<std::string, std::string> ContentsOf(const fs::path& folder) {
  std::map<std::string, std::string> contents;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (!file.is_directory()) contents[file.path().lexically_relative(folder)] = ReadFile(file);
  }
  return contents;
}

bool HasFirstKindOfName(const fs::path& input) { return input.stem().string().size() == 16; }

bool IsAsRecorded(const recorder::ProgramRecord& program, const fs::path& input) {
  auto* const hash = HasFirstKindOfName(input) ? FirstBlobName : BlobName;
  if (!fs::is_directory(input)) return hash(MappedFile(input).bytes()) == input.stem();
  std::map<std::string, std::string> contents = ContentsOf(input);
  if (recorder::IdOfProgram(program, contents, hash) == program.id) return true;
  for (auto& [name, text] : contents) text = WithoutCarriageReturns(text);
  return recorder::IdOfProgram(program, contents, hash) == program.id;
}

// One of the entries that is not as it was written, so that replacing it would lose an edit. Data
// and programs are named for their content.
std::optional<fs::path> FirstEditedEntry(const Recording& recording, const fs::path& folder) {
  nlohmann::json index = ParseJson(ReadText(folder / kRecordingIndex), folder / kRecordingIndex);
  const std::string checksum = index.value(kChecksum, "");
  if (index.erase(kChecksum) > 0 && checksum != BlobName(JsonLine(index))) return kRecordingIndex;
  for (const auto& [name, text] : WorkloadFiles(recording)) {
    if (fs::exists(folder / name) && WithoutCarriageReturns(ReadFile(folder / name)) != text)
      return name;
  }
  std::map<std::string, recorder::ProgramRecord> programs;
  for (const UseRecord& use : recording.uses) {
    for (const LaunchRecord& sample : use.samples) programs[sample.program.id] = sample.program;
  }
  for (const fs::path& input : InputsOf(recording)) {
    if (fs::exists(folder / input) && !IsAsRecorded(programs[input.filename()], folder / input))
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
    if (how == DataFiles::kMoved && !on_other_disk) continue;
    if (fs::is_directory(recording.PathOf(input))) {
      fs::copy(recording.PathOf(input), folder / input, fs::copy_options::recursive);
    } else {
      CopySparseFile(recording.PathOf(input), folder / input);
    }
  }
  for (const auto& [name, text] : WorkloadFiles(recording)) WriteFile(folder / name, text);
  nlohmann::json index = {{"schema", kStoredSchema},
                          {"uses", recording.uses},
                          {"counts", CountsJson(recording.counts)},
                          {"second_counts", CountsJson(recording.second_counts)},

                          {"arguments", recording.arguments},
                          {"code", recording.code},
                          {"flows", recording.flows},
                          {"second_flows", recording.second_flows},
                          {"is_flow_cut", recording.is_flow_cut},
                          {"failed_builds", recording.failed_builds},
                          {"last_device", recording.last_device},
                          {"identity", recording.identity},
                          {"outputs", recording.outputs}};

  index[kChecksum] = BlobName(JsonLine(index));
  WriteFile(folder / kRecordingIndex, JsonLine(index) + '\n');
}

std::optional<StoredRecording> ReadRecording(const fs::path& folder) {
  const fs::path path = folder / kRecordingIndex;
  if (std::error_code ignored; !fs::exists(path, ignored)) return std::nullopt;
  StoredRecording stored;
  std::map<std::string, std::string> files;
  ReadStored(StoredFile::kRecording, path, [&](const Json& index) {
    stored.recording = RecordingIn(index, folder);
    files = WorkloadFiles(stored.recording);
  });
  stored.is_edited = AreEdited(files, folder);
  return stored;
}

Recording WithCurrentNames(Recording recording) {
  std::map<fs::path, std::string> names;  // by the stored path
  const auto rename = [&](const fs::path& folder, std::string& name, const auto& name_of) {
    if (!HasFirstKindOfName(name)) return;
    std::string& current = names[folder / name];
    if (current.empty()) current = name_of(recording.PathOf(folder / name));
    recording.blobs.stored_paths[folder / current] = folder / name;
    name = current;
  };
  const auto rename_data = [&](std::string& name) {
    rename(recorder::kDataFolder, name,
           [](const fs::path& file) { return BlobName(ReadFile(file)) + ".bin"; });
  };
  for (UseRecord& use : recording.uses) {
    for (LaunchRecord& sample : use.samples) {
      if (!sample.not_replayable_reason.empty()) continue;
      rename(recorder::kProgramsFolder, sample.program.id, [&](const fs::path& folder) {
        return recorder::IdOfProgram(sample.program, ContentsOf(folder));
      });
      for (MemoryRecord& memory : sample.memories) {
        rename_data(memory.before);
        rename_data(memory.after);
      }
    }
  }

  return recording;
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
