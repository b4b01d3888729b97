#pragma once

#include <array>
#include <climits>

#include "gate/preload/file_log.hpp"

// What the files of the preloaded library share.
#pragma GCC visibility push(hidden)
namespace clgate::file_log {

using Path = std::array<char, PATH_MAX>;

void Append(Entry kind, const char* path, const char* variable = kLogVariable);

// So that a benchmark which opens one file again and again is not slowed, and fills no disk.
bool IsFirstTime(const char* path, Entry kind);

// Takes the `result` of a call on a path, which may be relative to the open `folder`, and returns
// it. It logs the path if the call has found no file there.
int NoteIfAbsent(int result, int folder, const char* path);

}  // namespace clgate::file_log
#pragma GCC visibility pop
