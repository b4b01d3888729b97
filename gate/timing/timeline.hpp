#pragma once

#include <vector>

#include "gate/suites/suite.hpp"
#include "gate/timing/call_sites.hpp"
#include "recorder/trace_format.hpp"

namespace clgate {

using recorder::Role;

// A call on the host, or a command on the device. Its times count from the start of the run.
struct Activity {
  Role role = Role::kOther;
  bool is_blocking = false;
  size_t name = 0, site = 0;  // places in the timeline's lists
  uint64_t lane = 0;          // its thread, or its queue
  uint64_t amount = 0;        // of work-items, or of bytes
  double start_ns = 0, end_ns = 0;
  double returned_ns = 0;  // of a call. The time from its end is the recorder's own.
};

// What a traced run did, in all its processes.
struct Timeline {
  std::vector<Activity> calls = {}, commands = {};  // by their starts
  std::vector<std::string> names = {};
  std::vector<CallSite> sites = {};
  double end_ns = 0;
  bool is_cut = false;  // a process has made too many calls to log them all
};

// `program` has `record` set. Throws Error when it fails.
Timeline RunTraced(const Suite& program);

// In the Trace Event format, which Perfetto and Chrome open.
std::string ChromeTrace(const Timeline& timeline);

}  // namespace clgate
