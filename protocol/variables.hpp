#pragma once

// The environment variables that clgate sets for a suite.
namespace clgate::worker {

// Holds the descriptor of the channel. Other programs ignore a variable, where they would refuse a
// flag.
inline constexpr const char* kChannelVariable = "CLGATE_WORKER_FD";

// Holds a Start, as JSON.
inline constexpr const char* kStartVariable = "CLGATE_START";

// Names the folder that stands for "/" to a kept suite. The preloaded library reads it too.
inline constexpr const char* kFileRootVariable = "CLGATE_FILE_ROOT";

// A suite's --case-timeout. clgate enforces it on programs that have no such flag.
inline constexpr const char* kCaseTimeoutVariable = "CLGATE_CASE_TIMEOUT";

// Makes a suite launch right after a restoring copy, as one with no spacer does.
inline constexpr const char* kNoSpacerVariable = "CLGATE_NO_SPACER";

}  // namespace clgate::worker
