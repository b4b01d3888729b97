#pragma once

#include <string>
#include <string_view>

#include "io/json_text.hpp"

// All that clgate knows of what earlier releases stored.
namespace clgate {

enum class StoredFile { kHistoryRun, kRecording };

// Gives a file that has just been read the keys that today's release would have written. Every
// reader calls it first, and then knows only today's form. It leaves a damaged file to that reader.
void Upgrade(StoredFile kind, Json& file);

// The name that release 0.1 gave a blob, with 16 digits. Stored figures hold these too.
std::string FirstBlobName(std::string_view content);

}  // namespace clgate
