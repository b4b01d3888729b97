#pragma once

#include <cstdint>

namespace clgate::recorder {

// What an OpenCL function is for.
enum class Role : uint8_t {
  kLaunch,
  kTransfer,  // between the host and the device
  kCopy,      // or fill, on the device
  kWait,
  kBuild,
  kAllocation,  // or release, of memory
  kOther,
};

constexpr bool IsCommand(Role role) { return role <= Role::kCopy; }

// One entry in the log of a traced run. A call's times are nanoseconds on the system's steady
// clock.
struct TraceEntry {
  enum class Kind : uint8_t {
    kText,  // `amount` bytes follow. Texts are numbered in their order.
    kCall,
    kCommand,
  };
  Kind kind = Kind::kText;
  Role role = Role::kOther;
  bool is_blocking = false;
  uint32_t name = 0;           // a text: the function's name, or that of a command's kernel
  uint32_t stack = 0;          // a text, with a line "OFFSET FILE" for each caller, innermost first
  uint32_t lane = 0;           // a call's thread, or a command's queue
  uint64_t amount = 0;         // of work-items, or of bytes
  int64_t start = 0, end = 0;  // in the driver; for a command, on the device and by its clock
  int64_t returned = 0;        // to the program. The time from `end` is the recorder's own.
  int64_t called = 0, queued = 0;  // of a command: one moment, by the host's clock and the device's
};

}  // namespace clgate::recorder
