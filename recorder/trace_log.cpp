#include "recorder/trace_log.hpp"

#include <dlfcn.h>
#include <link.h>

#include "recorder/snapshot.hpp"

namespace clgate::recorder {

namespace {

constexpr uint64_t kMostEntries = 2'000'000;
// A program that never waits has its commands collected once this many are queued.
constexpr size_t kManyPending = 4096;
// Queues mostly run in order, so after this many commands that have not ended, no later one has.
constexpr size_t kMostRunning = 16;

// A line for each frame of the program's. Those of the recorder and the loader come before them.
std::string TextOfStack(std::span<void* const> frames) {
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&TextOfStack), &own);
  std::string text;
  for (void* const frame : frames) {
    Dl_info found{};
    link_map* library = nullptr;
    if (dladdr1(frame, &found, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) == 0) continue;
    const std::string_view name = library->l_name;
    if (found.dli_fbase == own.dli_fbase || name.find("libOpenCL") != std::string_view::npos) {
      text.clear();
      continue;
    }
    // A return address lies just after its call.
    const uintptr_t offset = reinterpret_cast<uintptr_t>(frame) - library->l_addr - 1;
    std::error_code gone;
    text += std::to_string(offset) + ' ' +
            std::filesystem::canonical(name.empty() ? "/proc/self/exe" : name, gone).string() +
            '\n';
  }
  return text;
}

}  // namespace

uint32_t TraceLog::NumberOf(const std::string& text) {
  const auto [entry, is_new] = texts_.try_emplace(text, static_cast<uint32_t>(texts_.size()));
  if (is_new) Add({.amount = text.size()}, text);
  return entry->second;
}

uint32_t TraceLog::NumberOfStack(std::span<void* const> frames) {
  const auto [entry, is_new] =
      stacks_.try_emplace({reinterpret_cast<const char*>(frames.data()), frames.size_bytes()});
  if (is_new) entry->second = NumberOf(TextOfStack(frames));
  return entry->second;
}

void TraceLog::AddCall(const TraceEntry& call) {
  Add(call);
  store_->ledger().flow.is_cut = ++entries_ >= kMostEntries;
}

void TraceLog::AddCommand(TraceEntry command, cl_event event) {
  auto* const queue =
      Info<cl_command_queue, &cl_icd_dispatch::clGetEventInfo>(event, CL_EVENT_COMMAND_QUEUE);
  command.kind = TraceEntry::Kind::kCommand;
  command.lane = queues_.try_emplace(queue, static_cast<uint32_t>(queues_.size())).first->second;
  command.called = command.start;
  DriverOf(event).clRetainEvent(event);
  pending_.emplace_back(command, event);
  if (pending_.size() % kManyPending == 0) Collect();
}

void TraceLog::Collect() {
  size_t running = 0;
  for (auto next = pending_.begin(); next != pending_.end() && running < kMostRunning;) {
    auto [command, event] = *next;
    if (!HasEnded(event)) {
      ++running;
      ++next;
      continue;
    }
    const auto stamp = [&ended = event](cl_profiling_info name) {
      return Info<int64_t, &cl_icd_dispatch::clGetEventProfilingInfo>(ended, name);
    };
    command.queued = stamp(CL_PROFILING_COMMAND_QUEUED);
    command.start = stamp(CL_PROFILING_COMMAND_START);
    command.end = stamp(CL_PROFILING_COMMAND_END);
    if (command.queued > 0 && command.start > 0 && command.end >= command.start) Add(command);
    DriverOf(event).clReleaseEvent(event);
    next = pending_.erase(next);
  }
}

void TraceLog::Add(const TraceEntry& entry, std::string_view text) {
  store_->AppendToFlow({reinterpret_cast<const char*>(&entry), sizeof entry}, text);
}

}  // namespace clgate::recorder
