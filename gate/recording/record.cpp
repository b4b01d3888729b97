#include "gate/recording/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <thread>

#include "gate/recording/collect.hpp"
#include "gate/recording/identity.hpp"
#include "gate/recording/program_output.hpp"
#include "gate/recording/program_run.hpp"
#include "gate/recording/thinning.hpp"
#include "gate/recording/trial.hpp"
#include "gate/recording/variation.hpp"
#include "gate/suites/libraries.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

// Two runs would understate the spread. A sixth lies beyond the range of five by more than that
// range only rarely.
constexpr int kRunsForUnsteadyCounts = 5;
constexpr int kMostEarlierFolders = 8;

void Foretell(Seconds run) {
  // The other recorded runs, and both sides in the fewest rounds that decide.
  constexpr int kRunsOfPass = 12, kRunsOfFailure = 30;
  const auto time_of = [&](int runs) {
    const double seconds = std::ceil(runs * run.count());
    return seconds < 120 ? fmt::format("{} s", seconds)
                         : fmt::format("{} min", std::ceil(seconds / 60));
  };
  std::cerr << fmt::format(
      "That took {}. On a quiet machine, expect about {} for a pass, and {} for a slowdown.\n",
      FormatNanoseconds(1e9 * run.count()), time_of(kRunsOfPass), time_of(kRunsOfFailure));
}

bool MovesData(const Recording& recording) {
  return recording.counts[recorder::kBytesToDevice] + recording.counts[recorder::kBytesFromDevice] +
             recording.counts[recorder::kCopies] >
         0;
}

// Unless the program shares clgate's streams, it also fills `loaded`.
Recording RunOnce(Suite program, const fs::path& folder, LoadedFiles& loaded,
                  recorder::Mode mode = recorder::Mode::kRecorded) {
  std::optional<FileLog> log;
  // So that the log leaves out the recorder's own files.
  program.environment[recorder::kFolderVariable] = folder;
  if (!program.record.value().shares_streams) log.emplace(program);
  // The runs of a gate mostly have the same data. A folder that is gone by now does no harm.
  static std::string earlier_folders;
  program.environment[recorder::kEarlierVariable] = earlier_folders;
  const ProgramRun run = RunWithRecorder(program, folder, mode);
  const bool is_unseen = fs::is_empty(folder);
  Recording recording = CollectRun(folder);
  earlier_folders.clear();
  for (size_t i = 0; i < std::min<size_t>(recording.blobs.folders.size(), kMostEarlierFolders); ++i)
    earlier_folders += recording.blobs.folders[i].string() + '\n';
  if (log) {
    loaded = log->Read("");
    NoteOutput(run.output.front(), loaded.written, folder, recording);
  }
  if (program.record.value().foretells_gate) Foretell(run.end - run.start);
  // A program that only moves data has a result and a time, but nothing for `clgate record`.
  if (!recording.uses.empty() || (MovesData(recording) && !program.record.value().shares_streams))
    return recording;
  throw Error(
      fmt::format("{} launched no kernel{}", program.program.string(),
                  is_unseen
                      ? ". The recorder saw no use of OpenCL at all. It cannot see a program that "
                        "is linked straight to a driver, is setuid, or clears LD_PRELOAD"
                      : ""),
      run.last_output);
}

std::string HashOfCode(const Suite& program, const LoadedFiles& loaded) {
  std::set<std::string> parts = {CodeHash(program, {})};
  for (const fs::path& file : loaded.data) parts.insert(HashOfFile(file));
  for (const auto& [name, path] : loaded.libraries) {
    if (!IsInside(path, "/usr/lib")) parts.insert(HashOfFile(path));
  }
  for (const auto& [name, value] : program.environment)
    parts.insert(fmt::format("{}={}", name, value));
  return HashText(fmt::format("{}", fmt::join(parts, "\n")));
}

Suite SuiteOver(std::shared_ptr<Replayed> replayed, Samples which) {
  Recording written = replayed->recording;
  if (which == Samples::kThinned) std::ranges::for_each(written.uses, Thin);
  WriteRecording(written, replayed->workloads.path(), DataFiles::kLinked);
  Suite suite = Suite::Find(replayed->workloads.path(), {});
  suite.environment = replayed->program.environment;
  if (!replayed->program.record) suite.arguments = replayed->program.arguments;
  suite.folder = replayed->program.folder;
  suite.start.default_device = replayed->program.record
                                   ? written.Device() + '\n' + written.AddressOfDevice()
                                   : replayed->program.start.default_device;
  suite.replayed = std::move(replayed);
  return suite;
}

}  // namespace

Suite Recorded(const Suite& found) {
  if (!found.record || found.machine) return found;
  const std::vector<std::string> words = found.With({}, {}).words;
  if (!found.record->shares_streams)
    std::cerr << "Recording " << Printable(ShellLine(words)) << '\n';
  const auto replayed = std::make_shared<Replayed>();
  replayed->program = found;

  Recording& recording = replayed->recording;

  recording = RunOnce(found, replayed->runs[0].path(), replayed->loaded);
  const auto ended = std::chrono::system_clock::now();
  recording.arguments = found.arguments;
  if (!found.record->shares_streams) {
    recording.code = HashOfCode(found, replayed->loaded);
    recording.identity = IdentityOf(found, replayed->loaded);
  }

  TryReplays(recording, found);
  if (recording.Weights().empty() && found.record->shares_streams) {
    throw std::runtime_error(
        Printable(fmt::format("no launch of {} can be replayed: {}", found.program.string(),
                              FirstFew(recording.Uncovered()))));
  }
  if (found.record->runs_twice) {
    // A program that seeds itself by the clock must be seen to do so.
    std::this_thread::sleep_until(std::chrono::ceil<std::chrono::seconds>(ended) +
                                  std::chrono::milliseconds(20));
    const Recording second = RecordedOnce(found, replayed->runs[1].path());
    SettleBuilds(second.counts[recorder::kBuilds], recording);
    NoteWhatVaries(recording, second);
  }
  for (int run = found.record->runs_twice ? 2 : 1;
       run < kRunsForUnsteadyCounts && !found.record->shares_streams &&
       HasUnsteadyCounts(recording);
       ++run)
    WidenCounts(recording, RecordedOnce(found, TemporaryFolder().path()));
  return SuiteOver(replayed, Samples::kThinned);
}

Recording RecordedOnce(Suite program, const fs::path& folder) {
  program.record.value().keeps_transfers = program.record.value().foretells_gate = false;
  LoadedFiles loaded;
  return RunOnce(program, folder, loaded);
}

Recording WithLateTransfers(Recording recording, Suite program, const fs::path& folder) {
  program.record.value().foretells_gate = false;
  LoadedFiles loaded;
  const Recording late = RunOnce(program, folder, loaded, recorder::Mode::kLate);
  recording.flows = FlowsInTermsOf(recording, late);
  recording.second_flows.clear();
  recording.outputs = late.outputs;
  recording.is_flow_cut = late.is_flow_cut;
  std::ranges::copy(late.blobs.folders, std::back_inserter(recording.blobs.folders));
  return recording;
}

Suite ReplayOf(const Recording& recording, const Suite& program, Samples which) {
  const auto replayed = std::make_shared<Replayed>();
  replayed->recording = recording;
  replayed->program = program;
  Suite suite = SuiteOver(replayed, which);
  suite.start.trusts_data_names = ProgramBehind(program) != nullptr || program.record;
  return suite;
}

const Suite* ProgramBehind(const Suite& suite) {
  return suite.replayed && suite.replayed->program.record ? &suite.replayed->program
                                                          : suite.kept_program.get();
}

std::optional<StoredRecording> IndexOf(const Suite& suite) {
  return suite.workloads.size() == 1 ? ReadRecording(suite.workloads.front()) : std::nullopt;
}

}  // namespace clgate
