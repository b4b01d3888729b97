#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// What clgate and the recorder agree on, besides the records. Each process that uses OpenCL makes a
// folder of its own in the one that clgate names. Its name starts with the process's number.
//
//   ledger        a Ledger, mapped into memory, so that it is whole however the process ends
//   flow          its commands, as store/flow_format.hpp has them
//   uses/N        a UseRecord as JSON, for the N-th tally
//   programs/ID/  sources with their headers, or a binary
//   data/         the contents of buffers and images, named for their hashes
namespace clgate::recorder {

inline constexpr const char* kFolderVariable = "CLGATE_RECORDING";
inline constexpr const char* kLimitVariable = "CLGATE_RECORDING_LIMIT";  // in bytes

inline constexpr const char* kContentLimitVariable = "CLGATE_RECORDING_TRANSFERS";  // in bytes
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
  bool is_over_limit;
  std::array<char, 512> fault;  // of the recorder itself, such as a full disk
};

struct Ledger {
  Health health;
  std::array<uint64_t, kKindsOfCount> counts;
  uint64_t failed_builds;
  FlowTail flow;
  std::array<Tally, 4096> tallies;  // the last is for all the uses that have no room
};

}  // namespace clgate::recorder
