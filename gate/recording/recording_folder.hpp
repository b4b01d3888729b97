#pragma once

#include <filesystem>
#include <optional>

#include "gate/recording/recording.hpp"

// A recording on the disk: a workload file for each launch, their data/ and programs/, and an
// index.
namespace clgate {

// Those that are moved are gone from the recording's own folders.
enum class DataFiles { kCopied, kMoved, kLinked };

void WriteRecording(const Recording& recording, const std::filesystem::path& folder, DataFiles how);

struct StoredRecording {
  Recording recording;
  bool is_edited = false;  // its workload files are not those that the index describes
};

// Nothing for a path that is no recording. Throws UsageError for a damaged index.
std::optional<StoredRecording> ReadRecording(const std::filesystem::path& folder);

// Renames the blobs of a recording from release 0.1, so that equal content has one name in two
// recordings. It reads them all, and changes no file.
Recording WithCurrentNames(Recording recording);

// Throws UsageError unless the folder is absent, empty, or a recording that nobody has edited.
void RequireReplaceable(const std::filesystem::path& folder);

// Moves the recording into such a folder. A failed write leaves the earlier recording whole, and
// files that are no part of that stay.
void ReplaceRecording(const Recording& recording, const std::filesystem::path& folder);

}  // namespace clgate
