#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/file.hpp"
#include "recorder/ledger.hpp"
#include "recorder/records.hpp"
#include "store/flow.hpp"

namespace clgate {

using recorder::ArgumentKind;
using recorder::ArgumentRecord;
using recorder::FlowRecord;
using recorder::LaunchRecord;
using recorder::MemoryRecord;
using recorder::UseRecord;

using Counts = std::array<uint64_t, recorder::kKindsOfCount>;

// By recorder::Count. The first four are cases, as "total/builds".
inline constexpr std::array<const char*, recorder::kKindsOfCount> kCountNames = {
    "bytes_to_device", "bytes_from_device",
    "builds",          "peak_memory",
    "launches",        "waits",
    "copies",          "allocations",
    "thread_peaks",    "largest_thread_peak"};

// Where a recording's data/ and programs/ are.
struct BlobFolders {
  std::vector<std::filesystem::path> folders = {};
  // For each blob that WithCurrentNames has renamed, its path in one of them.
  std::map<std::filesystem::path, std::filesystem::path> stored_paths = {};
  std::shared_ptr<const TemporaryFolder> own = {};  // the last of them, once data has been added

  // Stores more data, and returns its name.
  std::string Add(std::string_view data);
};

// What one program did with OpenCL.
struct Recording {
  BlobFolders blobs = {};
  std::vector<UseRecord> uses = {};  // in the order of their first launches
  // The two ends of the range that its runs have given. After one run they are the same.
  Counts counts = {};
  Counts second_counts = {};

  std::vector<std::string> arguments = {};  // of the program
  std::string code = {};                    // a hash of the program and all that it read
  // The commands of each process, in its first run and in a second one if it had that. A recording
  // from release 0.1 has none.
  std::vector<FlowRecord> flows = {}, second_flows = {};
  bool is_flow_cut = false;  // a process has logged only its downloads past some point
  uint64_t failed_builds = 0;
  std::string last_device = {};  // of its last queue
  // Equal for two programs only if nothing that they load or read differs. "" proves nothing.
  std::string identity = {};
  std::vector<recorder::OutputRecord> outputs = {};  // of those two runs, where it was captured

  // The one that its kernels spent the most time on, or without any, the last.
  std::string Device() const;

  // The address of the busiest device of that name. Empty where it is unknown.
  std::string AddressOfDevice() const;

  // The share of that time whose launches are replayed and checked.
  double Coverage() const;

  // The rest: "scan (12%): it takes a pipe", largest first.
  std::vector<std::string> Uncovered() const;

  // By case, how many launches it stands for.
  std::map<std::string, double> Weights() const;

  // Of "data/NAME" or "programs/ID". Throws UsageError where it is absent.
  std::filesystem::path PathOf(const std::filesystem::path& blob) const;
};

// Of `flows` or `second_flows`. A launch's use is a place in `recording.uses`, if it is there.
flow::Flow OpenFlow(const Recording& recording, const std::vector<FlowRecord>& processes);

// A record with the reason where the use has no sample.
const LaunchRecord& FirstOf(const UseRecord& use);

// Whether some of its inputs or sizes differed between two runs.
bool HasChance(const LaunchRecord& launch);

// Whether two launches have the very same sizes and values, whatever their buffers hold.
bool IsSameCall(const LaunchRecord& a, const LaunchRecord& b);

// "blur", "blur/use:2" or "blur/launch:17".
std::string CaseNameOf(const UseRecord& use, const LaunchRecord& sample);

// The axes of that name.
std::vector<std::pair<std::string, std::string>> AxesOf(const UseRecord& use,
                                                        const LaunchRecord& sample);

}  // namespace clgate
