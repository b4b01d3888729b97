#pragma once

#include <array>

#include "gate/timing/timeline.hpp"

namespace clgate {

// The parts of a run's time. They add up to all of it, but for the recorder's own.
enum class Part {
  kKernels,
  kTransfers,
  kCopies,
  kOverlap,  // of those three, which is below 0
  // In these four the device is idle, between the first command and the end of the last.
  kHost,
  kCalls,
  kAllocations,
  kBuilds,  // also before and after the work
  kStart,
  kEnd,
};
inline constexpr size_t kParts = static_cast<size_t>(Part::kEnd) + 1;

// The part that the time within such a call counts for, while the device is idle.
Part PartOfCall(Role role);

// All that happens at one place in the program.
struct SiteTally {
  Role role = Role::kOther;
  bool is_blocking = false;
  std::string name = {};  // of the function or the kernel
  CallSite site = {};
  double count = 0, ns = 0;
};

struct Breakdown {
  std::array<double, kParts> ns = {};
  std::vector<SiteTally> commands = {};  // with their time on the device
  std::vector<SiteTally> calls = {};     // with the time for which the device was idle in them
  std::vector<SiteTally> gaps = {};      // the same between two calls, which the site names
  double computing_ns = 0;  // of the host during the work, whether or not the device is idle
  size_t queues = 0;
  double amount = 0;  // of work-items, or without any, of bytes

  double& operator[](Part part) { return ns.at(static_cast<size_t>(part)); }
  double operator[](Part part) const { return ns.at(static_cast<size_t>(part)); }
  double total_ns() const;

  // As if the run had done this many times its work.
  void Scale(double factor);

  // Replaces each part by its lower median over these runs of the program, at this one's amount of
  // work. Noise in one part of one run then does not look like a cause.
  void TakeTypicalParts(const std::vector<Breakdown>& runs);
};

Breakdown BreakDown(const Timeline& timeline);

}  // namespace clgate
