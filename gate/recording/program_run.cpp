#include "gate/recording/program_run.hpp"

#include <fmt/core.h>

#include <iostream>
#include <thread>

#include "gate/recording/collect.hpp"
#include "gate/recording/escapes.hpp"
#include "gate/suites/preload.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "recorder/ledger.hpp"

namespace clgate {
namespace {

// Shorter than any driver takes to start and to build a kernel.
constexpr Seconds kGlance{0.02};

// How long a process may outlive the program before the user is told what clgate waits for.
constexpr Seconds kQuietWait{2};

// The data of transfers may take this part of the limit, on top of it.
constexpr uint64_t kPartsForTransfers = 4;

void AddRecorder(Suite& program, const std::filesystem::path& folder) {
  PreloadRecorder(program);
  program.environment[recorder::kFolderVariable] = folder;
  const RecordOptions& options = program.record.value();
  program.environment[recorder::kLimitVariable] = std::to_string(options.most_bytes);
  program.environment[recorder::kContentLimitVariable] =
      std::to_string(options.keeps_transfers ? options.most_bytes / kPartsForTransfers : 0);
  // From their own caches they would load binaries, which tie a recording to one driver.
  for (const auto& [name, value] :
       {std::pair{"OPENCV_OPENCL_CACHE_ENABLE", "0"}, {"PYOPENCL_NO_CACHE", "1"}}) {
    if (program.Variable(name).empty()) program.environment[name] = value;
  }
}

}  // namespace

PrivateText RunWithRecorder(Suite program, const std::filesystem::path& folder) {
  using Clock = std::chrono::steady_clock;
  const RecordOptions options = program.record.value();
  AddRecorder(program, folder);
  EscapeWatch escapes(program, folder);
  Child child(program.With({}, {}),
              options.shares_streams ? Child::Role::kShared : Child::Role::kCaptured,
              Child::Reach::kDescendants);
  const auto last_output = [&] { return child.output().Tail() + child.errors().Tail(); };
  const auto fail = [&](const std::string& fate) {
    throw Error(fmt::format("{} {}", program.program.string(), fate), last_output());
  };
  const Clock::time_point start = Clock::now();
  Clock::time_point last_seen_running = start;
  bool has_announced_wait = false;
  for (;;) {
    const std::optional<Ending> ending = child.WaitFor(kGlance);
    RequireRoomToRecord(folder, options.most_bytes);
    if (ending && !ending->succeeded()) fail(ending->Text());
    const std::vector<pid_t> processes = child.Processes();
    for (const auto& [orphan, fate] : child.failed_orphans()) {
      // A helper in the background may well end with another code than 0.
      if (fate.signal != 0 || escapes.HasLedger(orphan))
        fail("left a process behind that " + fate.Text());
    }
    if (const auto escape = processes.empty() ? escapes.Conclude() : escapes.LookAt(processes))
      fail("escapes the recorder: its process " + *escape);
    if (processes.empty()) return last_output();

    const auto left_behind = [&] {
      return fmt::format("has ended, but its process {} still runs",
                         Printable(Trim(ProcessFile(processes.front(), "comm"))));
    };
    if (Clock::now() - start > options.timeout) {
      fail(fmt::format("{} after {} (--record-timeout)", ending ? left_behind() : "timed out",
                       FormatDuration(options.timeout)));
    }
    if (!ending) {
      last_seen_running = Clock::now();
      continue;
    }
    if (Clock::now() - last_seen_running > kQuietWait && !std::exchange(has_announced_wait, true))
      std::cerr << fmt::format("Waiting: {} {}\n", program.program.string(), left_behind());
    std::this_thread::sleep_for(kGlance);
  }
}

}  // namespace clgate
