#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "io/quantity.hpp"
#include "protocol/case_facts.hpp"

// What clgate and a worker say to each other. The JSON of each message has its members' names.
namespace clgate::worker {

// A change to any message needs a new version. A suite of another version runs as a plain program.
inline constexpr int kVersion = 2;

// What the first process of a side finds out about its device, for the later ones.
struct DeviceFindings {
  std::string clock_fault = {};
  std::map<std::string, std::string> driver_hashes = {};  // by the library's size, date and path
};

// All that clgate tells a suite's process as it starts, in kStartVariable.
struct Start {
  enum class Place {
    kAlone,  // the process does everything itself
    kFirst,  // it lists the cases and tests the device, and checks no kernel's arguments
    kLater,  // it takes `found` as given, and lists no cases
  };

  Place place = Place::kAlone;
  DeviceFindings found = {};
  size_t earlier_processes = 0, later_processes = 0;  // of whole runs that make one measurement
  // Where a side's processes share built programs and inputs. No driver caches a link, and PoCL
  // takes 0.1 s to find a source in its cache.
  std::string program_folder = {};
  // The one that a recorded program has used: its name, and then the lines of its DeviceAddress.
  std::string default_device = {};
  bool is_stored = false;          // the workload files come from git or from a kept suite
  bool is_tuning = false;          // the workload files are read for a race
  bool trusts_data_names = false;  // clgate has just named the data files for their contents
  bool describes_kernels = false;  // the greeting has their parameters
};

// That of this process. A suite that the user has started has the defaults.
const Start& ThisStart();

// Hashes of all that a case depends on, but for its process. An empty one equals no other.
struct CaseKeys {
  std::string launches;  // with their data and their check
  std::string source;
};

// Starts the type of a pointer to bytes that its kernel uses only as floating-point numbers.
inline constexpr std::string_view kCastPrefix = "cast ";

// One parameter of a kernel, as far as the driver and the source tell.
struct ParameterFacts {
  std::string name;
  std::string element = {};  // the name of the ElementType that it is or points to, if known
  bool is_read_only = false;
};

struct Greeting {
  int protocol = kVersion;  // of another version, only the document is known
  Seconds case_timeout{0};
  std::shared_ptr<const Json> document =
      {};  // a result file whose rows have only names and presets

  // From a suite that runs workload files: those, and all the files that they read.
  std::vector<std::filesystem::path> workloads = {};
  std::vector<std::filesystem::path> inputs = {};
  std::vector<std::filesystem::path> absent_inputs = {};  // where a header was sought in vain
  std::vector<std::string> left_out = {};                 // of a folder, each with the reason

  // By run name, where the start asks for them.
  std::map<std::string, std::vector<ParameterFacts>> parameters = {};

  // These come from the first process of a side.
  DeviceFindings found = {};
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

  // The name of a buffer's file, since its own is a user's text.
  static std::string FileOf(const std::string& buffer);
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

// Run the commands of a flow, and write what they download as another flow.
struct RunFlow {
  std::filesystem::path commands, downloads;
  std::vector<std::string> run_names;  // by use: a case that has its program and its kernel
  uint8_t unwritten_byte = 0;          // what new memory holds
};

using Request = std::variant<Prepare, Compile, Export, Expect, Inspect, Slice, Finish, RunFlow>;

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
  // In the same reply: whether the case can Export, and the buffers that it would Expect.
  bool exchanges_buffers = false;
  std::vector<std::string> wanted_from_base = {};
  // In the same reply: all its buffers, in the order of their first use.
  std::vector<BufferFacts> buffers = {};
  // In the reply to a Slice: how many iterations it timed.
  size_t samples = 1;
  CpuUse cpu_use = {};  // all 0 where it was not read
  bool is_throttled = false;

  std::string code_key = {};  // in the reply to a Compile
};

Json ToJson(const Start& start);
Json ToJson(const Greeting& greeting);
// What a worker that cannot start sends in place of its greeting.
Json RefusalFor(const std::exception& cause);
Json ToJson(const Request& request);
Json ToJson(const Reply& reply);

// Each throws for a message of another shape. GreetingIn throws the cause of a refusal.
Greeting GreetingIn(const Json& message);
Request RequestIn(const Json& message);
Reply ReplyIn(const Json& message);

}  // namespace clgate::worker
