#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "store/blob_name.hpp"

// What the recorder writes down, and what clgate adds once it has replayed that. A recording's
// index stores both, so a field may be added, but none may change its meaning.
namespace clgate::recorder {

struct SourceRecord {
  std::string file = {};
  std::string options = {};  // of one that is compiled alone

  bool operator==(const SourceRecord&) const = default;
};

struct ProgramRecord {
  std::string id = {};    // a hash of all that follows, and the name of its folder
  std::string form = {};  // "sources", "binary" or "spirv", as a workload file says
  std::vector<SourceRecord> files = {};
  std::string options = {};  // of the build, or of the link
  bool is_linked = false;
};

// A buffer, an image or a block of SVM. Arguments that overlap share one.
struct MemoryRecord {
  uint64_t bytes = 0;
  std::string place = {};  // "host", "svm", or none for the device's own
  std::vector<uint64_t> image = {};
  std::vector<std::string> format = {};
  std::string kind = {};    // of an image
  std::string type = {};    // of its elements, as a replay checks them
  std::string before = {};  // the name of a data file, or none for all zeros
  std::string after = {};

  // clgate's.
  std::string name = {};
  std::string values = {};  // their type as the gate compares them; none where that is unknown
  bool is_read_only = false;
  bool is_checked = false;
  bool starts_poisoned = false;
  bool data_varies = false;  // between two runs of the program
  bool size_varies = false;

  bool is_written() const { return before != after || starts_poisoned; }
};

// Names a program by its record and its files, which `contents` has by their names.
inline std::string IdOfProgram(const ProgramRecord& program,
                               const std::map<std::string, std::string>& contents,
                               std::string (*hash)(std::string_view) = BlobName) {
  std::string all = program.form + program.options;
  for (const SourceRecord& source : program.files) all += source.options + '\n';
  for (const auto& [name, content] : contents) all += name + hash(content);
  return hash(all);
}

enum class ArgumentKind { kUnset, kNull, kMemory, kLocal, kValue, kSampler };

struct ArgumentRecord {
  ArgumentKind kind = ArgumentKind::kUnset;
  uint64_t memory = 0;  // its place among the launch's
  uint64_t offset = 0;
  uint64_t size = 0;       // of that part of the memory, or of local memory
  std::string value = {};  // two hexadecimal digits to a byte
  std::string addressing = {}, filter = {};
  bool is_normalized = false;
  std::vector<uint64_t> image = {};  // that lies over that part of the memory, by flow::ImageSize

  // clgate's.
  std::string name = {};  // none where the driver does not tell
  std::string type = {};  // of a value
  bool varies = false;
  std::string second_value = {};  // in another run, where it varies

  bool operator==(const ArgumentRecord&) const = default;
};

// One launch, which stands for others of its use.
struct LaunchRecord {
  uint64_t ordinal = 0;  // among the launches of its use, from 0
  ProgramRecord program = {};
  std::vector<uint64_t> global = {}, local = {}, offset = {};
  std::vector<ArgumentRecord> arguments = {};
  std::vector<MemoryRecord> memories = {};
  std::string not_replayable_reason = {};  // why it cannot be replayed

  // clgate's.
  double weight = 0;  // how many launches it stands for
  double replayed_ns = 0;
  bool ignores_order = false;
  double tolerance = 0;          // relative; 0 for the default
  std::string check_fault = {};  // why its replay goes unchecked
  bool is_replay_wrong = false;  // the reason is a wrong output, such as a write out of bounds
  bool shape_varies = false;
  bool uses_atomics = false;   // somewhere in its program, so its output may vary by chance
  bool is_only_new = false;    // a base's case has its name, and is not the same launch
  bool has_variables = false;  // its program has, at its own scope
  std::vector<LaunchRecord> setup = {};  // earlier launches that may have set those
  std::string kernel = {};               // of such a launch
};

// One process's log of commands.
struct FlowRecord {
  std::string file = {};            // the name of a data file
  std::vector<uint64_t> uses = {};  // for each use in that file, its place in the recording
};

// The launches of one kernel, from one program, with about the same number of work-items.
struct UseRecord {
  std::string kernel = {};
  std::string device = {};
  uint64_t size_class = 0;
  uint64_t thread = 0;   // that made its first launch
  uint64_t started = 0;  // on the system's steady clock
  std::vector<LaunchRecord> samples = {};
  std::string device_address = {};  // as DeviceAddress gives it; an older recording has none

  // clgate's.
  uint64_t number = 1;  // among the uses of its kernel
  uint64_t launches = 0;
  double device_ns = 0;          // of them all, inside the program
  bool is_unordered = false;     // several threads or processes launch its kernel
  uint64_t second_launches = 0;  // in another run; the same where there was none
  // The sum of a hash of each launch's sizes and values. 0 where it is unknown, or varies.
  uint64_t calls = 0;
  // While its run is collected: each process that has launched it, and its tally there.
  std::vector<std::pair<size_t, size_t>> tallies = {};
};

// What one run has printed, and the files that it has written.
struct OutputRecord {
  std::string words = {};  // a data file, with a hash of 8 bytes for each
  std::string files = {};  // a hash of them all; "" for none
};

}  // namespace clgate::recorder
