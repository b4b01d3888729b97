#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "io/quantity.hpp"
#include "protocol/case_facts.hpp"

// What clgate and a worker say to each other; docs/worker-protocol.md shows each message whole. The
// base of a gate is an older build, so keys and capabilities may be added, but a change of meaning
// needs a new version beside the old one.
namespace clgate::worker {

inline constexpr int kVersion = 1;

enum class Capability {
  kSpacer,    // a small fill follows each restoring copy, unless kNoSpacerVariable is set
  kOwnCheck,  // an Export includes the check, and an Expect applies it
  kRepeat,    // its cases are worth a Prepare that `is_repeat`
  kInspect,   // it answers an Inspect
};

// What clgate tells a suite's process as it starts, in kBriefingVariable. A process that gets one
// leaves out what other processes of its side see to.
struct Briefing {
  // The rest comes from the greeting of the process that has listed the cases.
  bool is_listed = false;
  std::string clock_fault = {};
  std::map<std::string, std::string> driver_hashes = {};  // by the library's size, date and path

  // Of whole runs that make one measurement.
  size_t earlier_processes = 0, later_processes = 0;
};

// Hashes of all that a case depends on, but for its process. An empty one equals no other.
struct CaseKeys {
  std::string launches;  // with their data and their check
  std::string source;
};

// One parameter of a kernel, as far as the driver tells.
struct ParameterFacts {
  std::string name;
  std::string element = {};  // the scalar or vector type that it is or points to, if any
  bool is_read_only = false;
};

// A worker that cannot start sends the cause under this key, in place of its greeting.
inline constexpr const char* kRefusal = "refusal";

struct Greeting {
  std::set<Capability> capabilities;
  Seconds case_timeout{0};
  std::shared_ptr<const Json> document;  // a result file whose rows have only names and presets

  // From a suite that runs workload files: those, and all the files that they read.
  std::vector<std::filesystem::path> workloads = {};
  std::vector<std::filesystem::path> inputs = {};
  std::vector<std::filesystem::path> absent_inputs = {};  // where a header was sought in vain
  std::vector<std::string> left_out = {};                 // of a folder, each with the reason

  // By run name, where kDescribeVariable asks for them.
  std::map<std::string, std::vector<ParameterFacts>> parameters = {};

  // These answer a briefing that is not yet listed.
  std::optional<Briefing> briefing = {};      // for the side's later processes
  std::string runner_key = {};                // of this program, its libraries and its settings
  std::map<std::string, CaseKeys> keys = {};  // by run name, for workload files
};

// A named buffer of a case, for finding its counterpart on the other side.
struct BufferFacts {
  std::string name;
  std::string shape = {};  // a hash of its type, size and fill
  bool is_checked = false;
};

// For each buffer that the base calls otherwise, the base's name.
using BaseNames = std::map<std::string, std::string>;

std::string BaseNameOf(const std::string& buffer, const BaseNames& names);

struct Prepare {
  std::string run_name;
  BaseNames base_names = {};  // random values follow a buffer's name, and must be the base's
  // An earlier process has checked the case, so this one leaves all checking to the Finish.
  bool is_repeat = false;
};

// Build the case's program, and tell the key of the code that it would run.
struct Compile {
  std::string run_name;
};

// To the base: write what these buffers hold into the folder, and its own check beside them.
struct Export {
  std::filesystem::path folder;
  std::vector<std::string> buffers;
};

// To the new side: check this launch and all later ones against what the base has exported.
struct Expect {
  std::filesystem::path folder;
  bool is_loosened = false;  // by its own rule alone, and not by the base's
};

// Tell all that is known of the kernels, and write their programs' files into the folder.
struct Inspect {
  std::filesystem::path folder;
};

struct Slice {
  Seconds length{0};
  int discarded_launches = 0;  // up to 2, before the timed ones
  bool reads_cpu_time = false;
};

struct Finish {
  std::vector<std::string> metrics;
  Seconds check_time{0};  // for checking further launches, beyond the first
  bool skips_check = false;
};

using Request = std::variant<Prepare, Compile, Export, Expect, Inspect, Slice, Finish>;

// What a driver's threads spent on a slice's iterations.
struct CpuUse {
  double busy_ns = 0;      // of all threads together, for the median iteration
  double parallelism = 0;  // that time over the busiest thread's, at its best
};

// The reply to a Slice has only figures, and that to a Finish has facts and figures. The others
// have only facts. Any may be a failure.
struct Reply : Observation {
  // In the reply to a Prepare: later processes may prepare and check it beside the other side.
  bool may_overlap = false;
  // In the reply to a Prepare, from a case that can Export: the buffers that it would Expect.
  std::optional<std::vector<std::string>> wanted_from_base = {};
  // In the same reply: all its buffers, in the order of their first use.
  std::vector<BufferFacts> buffers = {};
  // In the reply to a Slice: how many iterations it timed.
  size_t samples = 1;
  std::optional<CpuUse> cpu_use = {};
  bool is_throttled = false;

  std::string code_key = {};  // in the reply to a Compile
  // In a failure: it lies in a workload file, or another thing that the user has given.
  bool is_mistake = false;
  // In a failure: the case's program does not build, or its work-groups do not divide its range.
  bool is_unrunnable = false;
};

Json ToJson(const Briefing& briefing);
Json ToJson(const Greeting& greeting);
Json ToJson(const Request& request);
Json ToJson(const Reply& reply);

// Each throws for a message of another shape. Keys and capabilities that it does not know are
// passed over.
Briefing BriefingIn(const Json& message);
Greeting GreetingIn(const Json& message);
Request RequestIn(const Json& message);
Reply ReplyIn(const Json& message);

}  // namespace clgate::worker
