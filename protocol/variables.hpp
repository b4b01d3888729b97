#pragma once

// The environment variables that clgate sets for a suite.
namespace clgate::worker {

// Holds the descriptor of the channel. Other programs ignore a variable, where they would refuse a
// flag.
inline constexpr const char* kChannelVariable = "CLGATE_WORKER_FD";

// Names a folder in which the processes of one run, or of one side of a gate, share built programs
// and inputs. No driver caches a link, and PoCL takes 0.1 s to find a source in its cache.
inline constexpr const char* kProgramFolderVariable = "CLGATE_PROGRAM_FOLDER";

// Holds a Briefing, as JSON.
inline constexpr const char* kBriefingVariable = "CLGATE_BRIEFING";

// Names the folder that stands for "/" to a kept workload file.
inline constexpr const char* kFileRootVariable = "CLGATE_FILE_ROOT";

// Makes clgate-bench describe the parameters of each case's first kernel in its greeting.
inline constexpr const char* kDescribeVariable = "CLGATE_DESCRIBE_KERNELS";

// Makes clgate-bench read its workload files for a race of their configurations.
inline constexpr const char* kTuningVariable = "CLGATE_TUNING";

// A suite's --case-timeout. clgate enforces it on programs that have no such flag.
inline constexpr const char* kCaseTimeoutVariable = "CLGATE_CASE_TIMEOUT";

// Names the device that a recorded program has used. The user's own choice outranks it.
inline constexpr const char* kDefaultDeviceVariable = "CLGATE_DEFAULT_DEVICE";

// Says that the workload files come from git.
inline constexpr const char* kStoredBaseVariable = "CLGATE_STORED_BASE";

// Makes a suite launch right after a restoring copy, as one with no spacer does.
inline constexpr const char* kNoSpacerVariable = "CLGATE_NO_SPACER";

}  // namespace clgate::worker
