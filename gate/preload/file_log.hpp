#pragma once

// What clgate and the library that it preloads agree on.
namespace clgate::file_log {

// Names the log. An entry is one of these letters, a real path and a NUL.
inline constexpr const char* kLogVariable = "CLGATE_FILE_LOG";
enum class Entry : char {
  kRead = 'r',
  kWritten = 'w',
  kLibrary = 'l',
  kProgram = 'p',
  kEnd = 'e',
  kAbsent = 'a'
};

// Names a further log, of only the files that were sought in vain, whose paths need not be real
// ones. The agent on another machine sets it.
inline constexpr const char* kAbsentLogVariable = "CLGATE_ABSENT_LOG";

// Names the folder that a kept suite ran in when it was kept. Where it is set, a file that has a
// copy below CLGATE_FILE_ROOT is read from there.
inline constexpr const char* kKeptFolderVariable = "CLGATE_KEPT_FOLDER";

}  // namespace clgate::file_log
