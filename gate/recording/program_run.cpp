#include "gate/recording/program_run.hpp"

#include <fmt/format.h>

#include <iostream>
#include <thread>

#include "gate/recording/collect.hpp"
#include "gate/recording/escapes.hpp"
#include "gate/recording/process_folder.hpp"
#include "gate/suites/preload.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "recorder/ledger.hpp"

namespace clgate {
namespace {

// Shorter than any driver takes to start and to build a kernel.
constexpr Seconds kGlance{0.02};

// Looking at a program that is being timed would slow it.
constexpr Seconds kRareGlance{0.5};
// How long a process may outlive the program before the user is told what clgate waits for.
constexpr Seconds kQuietWait{2};

// The data of transfers may take this part of the limit, on top of it.
constexpr uint64_t kPartsForTransfers = 8;

void Prepare(const Suite& program) {
  const RecordOptions& options = program.record.value();
  if (options.prepare.empty()) return;
  // It may start a server for the program, so what it leaves behind runs on.
  Child shell({{"/bin/sh", "-c", options.prepare}, program.environment, program.folder},
              Child::Role::kCaptured);
  const std::optional<Ending> ending = shell.WaitFor(options.timeout);
  if (ending && ending->succeeded()) return;
  throw Error(
      "the command of --prepare " + (ending ? ending->Text() : "timed out (--record-timeout)"),
      shell.output().Tail() + shell.errors().Tail());
}

void AddRecorder(Suite& program, const std::filesystem::path& folder, recorder::Mode mode) {
  PreloadRecorder(program);
  const RecordOptions& options = program.record.value();
  program.environment[recorder::kModeVariable] = static_cast<char>(mode);
  program.environment[recorder::kFolderVariable] = folder;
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

ProgramRun RunWithRecorder(Suite program, const std::filesystem::path& folder, recorder::Mode mode,
                           std::optional<Seconds> pause) {
  using Clock = std::chrono::steady_clock;
  const RecordOptions options = program.record.value();
  const bool is_recorded = mode == recorder::Mode::kRecorded || mode == recorder::Mode::kLate;
  Prepare(program);
  AddRecorder(program, folder, mode);
  EscapeWatch escapes(program, folder);
  const Clock::time_point start = Clock::now();
  Child child(program.With({}, {}),
              options.shares_streams ? Child::Role::kShared : Child::Role::kCaptured,
              Child::Reach::kDescendants);
  const auto last_output = [&] { return child.output().Tail() + child.errors().Tail(); };
  const auto fail = [&](const std::string& fate) {
    throw Error(
        fmt::format("{} {}", (is_recorded ? program.program : program.program.filename()).string(),
                    fate),
        last_output());
  };
  while (pause && Clock::now() - start < options.timeout && !child.WaitFor(*pause)) {
    child.Stop();
    std::this_thread::sleep_for(*pause);
    child.Continue();
  }
  Clock::time_point last_seen_running = start;
  bool has_announced_wait = false;
  for (;;) {
    const std::optional<Ending> ending = child.WaitFor(is_recorded ? kGlance : kRareGlance);
    const Clock::time_point end = Clock::now();
    const std::vector<pid_t> processes = child.Processes();
    RequireRoomToRecord(folder, options);
    if (ending && !ending->succeeded()) fail(ending->Text());
    for (const auto& [orphan, fate] : child.failed_orphans()) {
      // A helper in the background may well end with another code than 0.
      if (fate.signal != 0 || escapes.HasLedger(orphan))
        fail("left a process behind that " + fate.Text());
    }
    if (is_recorded) {
      if (const auto escape = processes.empty() ? escapes.Conclude() : escapes.LookAt(processes))
        fail("escapes the recorder: its process " + *escape);
    }
    if (processes.empty())
      return {start,
              end,
              last_output(),
              {PrivateText(child.output().Rest()), PrivateText(child.errors().Rest())}};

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
    std::this_thread::sleep_for(is_recorded ? kGlance : kGlance / 10);
  }
}

}  // namespace clgate
