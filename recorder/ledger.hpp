#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// What clgate and the recorder agree on, besides the records. Each process that uses OpenCL makes a
// folder of its own in the one that clgate names. Its name starts with the process's number.
//
//   ledger        a Ledger, mapped into memory, so that it is whole however the process ends
//   flow          its commands, as store/flow_format.hpp has them
//                 In a traced run, its calls as recorder/trace_format.hpp has them.
//   uses/N        a UseRecord as JSON, for the N-th tally
//   programs/ID/  sources with their headers, or a binary
//   data/         the contents of buffers and images, named for their hashes
namespace clgate::recorder {

inline constexpr const char* kFolderVariable = "CLGATE_RECORDING";
inline constexpr const char* kLimitVariable = "CLGATE_RECORDING_LIMIT";  // in bytes
// The folders of an earlier run's processes, one to a line. Their data is linked, and not written.
inline constexpr const char* kEarlierVariable = "CLGATE_RECORDING_EARLIER";
inline constexpr const char* kContentLimitVariable = "CLGATE_RECORDING_TRANSFERS";  // in bytes
inline constexpr const char* kModeVariable = "CLGATE_RECORDING_MODE";  // a Mode, as its letter

enum class Mode : char {
  kRecorded = 'r',  // launches, data and counts
  kLate = 'l',      // only commands and counts, while transfers that do not block start late
  kTimed = 't',     // only the Stamps, so that the program runs at its own speed
  kHindered = 'h',  // the same, while a thread of the recorder's uses up CPU time
  kTraced = 'c',    // when each call and each command ran
};

inline constexpr const char* kFlowFile = "flow";
inline constexpr const char* kLedgerFile = "ledger";
inline constexpr const char* kUsesFolder = "uses";
inline constexpr const char* kProgramsFolder = "programs";
inline constexpr const char* kDataFolder = "data";

enum Count : size_t {
  kBytesToDevice,
  kBytesFromDevice,
  kBuilds,
  kPeakMemory,
  kLaunches,
  kWaits,
  kCopies,  // and fills, on the device
  kAllocations,
  kThreadPeaks,  // the sum of each thread's own peak of memory, whatever the threads' order
  kLargestThreadPeak,
  kKindsOfCount,
};

struct Tally {
  uint64_t launches;
  uint64_t device_ns;
  uint64_t calls;  // as in a UseRecord
  bool has_several_threads;
};

// The end of the process's flow, which is not in its file yet.
struct FlowTail {
  uint64_t file_bytes;  // any further ones in the file are in this tail too
  uint64_t bytes;
  bool is_cut;  // the flow has grown too long, and goes on with its downloads alone
  std::array<char, 65536> content;
};

// What clgate reads while the program runs.
struct Health {
  bool is_over_limit;           // so a launch has not been kept
  std::array<char, 512> fault;  // of the recorder itself, such as a full disk
};

// Measures of how much a program has done.
enum Amount : size_t { kWorkItems, kTransferred, kWaitsMade, kKindsOfAmount };

// What a timed run keeps. Its times are nanoseconds on the system's steady clock, or 0 for never.
struct Stamps {
  int64_t first_command;
  int64_t last_end;       // when the program last learned that a command had ended
  int64_t build_ns;       // between those two
  uint64_t items_at_end;  // that had been launched by then
  std::array<uint64_t, kKindsOfAmount> amounts;
};

struct Ledger {
  Health health;
  std::array<uint64_t, kKindsOfCount> counts;
  uint64_t failed_builds;
  std::array<char, 256> device;  // the name of its latest queue's
  Stamps stamps;
  FlowTail flow;
  std::array<Tally, 4096> tallies;  // the last is for all the uses that have no room
};

}  // namespace clgate::recorder
