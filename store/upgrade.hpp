#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "io/json_text.hpp"

// All that clgate knows of what earlier releases stored.
namespace clgate {

enum class StoredFile { kHistoryRun, kRecording, kVerdict, kTuning, kFailedRow };

// Gives what has just been parsed the keys that today's release would have written, so that its
// reader knows only today's form.
void Upgrade(StoredFile kind, Json& file);

// The "schema" of each of those files.
inline constexpr int kStoredSchema = 1;

// Parses and upgrades a file, and hands it to `read`. Any failure is a UsageError that names it.
void ReadStored(StoredFile kind, const std::filesystem::path& path,
                const std::function<void(const Json&)>& read);

// The name that release 0.1 gave a blob, with 16 digits. Stored figures hold these too.
std::string FirstBlobName(std::string_view content);

}  // namespace clgate
