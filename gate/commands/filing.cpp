#include "gate/commands/filing.hpp"

#include <fmt/format.h>

#include <iostream>

#include "gate/git/stale_build.hpp"
#include "gate/history/run_file.hpp"
#include "gate/measure/measurement.hpp"
#include "gate/suites/interrupt.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"

namespace clgate {
namespace {

constexpr int kProcessesForHistory = 3;
constexpr size_t kBytesOfARun = size_t{64} << 10U;

// Asks git once for each revision, however many files there are.
class RunReader {
 public:
  explicit RunReader(const FilingOptions& options)
      : options_(options), renames_(options.policy.Load().renames) {}

  HistoryRun Read(const std::string& file) {
    ThrowIfInterrupted();
    const Results results = Results::Read(file);
    if (results.cases().empty()) throw UsageError(file + " holds no case");
    HistoryRun run = options_.history.RunOf(results);
    if (!options_.history.machine && run.machine == kUnnamedMachine)
      throw UsageError(file +
                       " names no device or CPU, so it could join another machine's series. "
                       "Name its machine with --machine");
    run.renames = renames_;
    if (options_.commit) run.commit = *options_.commit;
    const std::optional<Commit>& commit = Find(run.commit.empty() ? "HEAD" : run.commit);
    if (commit) {
      if (run.commit.empty()) run.is_dirty |= is_dirty_now_;
      run.commit = commit->id;
      run.subject = commit->subject;
    }
    std::optional<Date> date = options_.date ? options_.date : ParseDate(results.setup().date);
    if (!date && commit) date = ParseDate(commit->date);
    if (!date)
      throw UsageError(file + " has no date in ISO 8601, and git knows none; give one with --date");
    run.order = ParseDate(results.setup().date).value_or(Date());
    if (commit) PlaceAt(*commit, run);
    run.follows_commit &= !options_.date;
    run.date = *date;
    return run;
  }

 private:
  const std::optional<Commit>& Find(const std::string& revision) {
    if (!commits_.contains(revision)) commits_[revision] = FindCommit(revision);
    return commits_[revision];
  }

  const FilingOptions& options_;
  std::vector<Policy::Rename> renames_;
  std::map<std::string, std::optional<Commit>> commits_;
  bool is_dirty_now_ = HasUncommittedEdits();
};

// The cases of clgate-bench that the report draws as a device's ceilings.
void MeasureCeilings(Suite suite, const std::filesystem::path& file) {
  // On another machine the suite is still the program, and not yet the bench that replays it.
  if (suite.record) suite = {.program = Suite::Find(".", {}).program, .machine = suite.machine};
  suite.workloads.clear();
  suite.arguments = WithoutFlags(suite.arguments, {"--workload"});
  suite.arguments.insert(
      suite.arguments.end(),
      {"--preset=full", "--shard=1/1",
       "--benchmark_filter=^peak/variant:(copy|stream|upload_pinned|both_pinned|float)/"});
  try {
    WriteResults(file, ResultsOnItsMachine(suite, 1));
  } catch (const std::exception&) {
    std::cerr
        << "warning: the report will lack this device's ceilings, which only clgate-bench has\n";
  }
}

}  // namespace

void DeclareDate(CommandLine& line, const std::string& name, const std::string& help,
                 std::optional<Date>& date) {
  line.Add(name, help, [name, &date](const std::string& text) {
    date = ParseDate(text);
    if (date) return;
    throw UsageError(
        fmt::format("{} is '{}'; write it as 2026-03-01 or 2026-03-01T12:00:00Z", name, text));
  });
}

void FilingOptions::Declare(CommandLine& line) {
  line.Add("--commit", "What was measured (default: the file's, then git's)",
           [this](const std::string& id) {
             if (id.empty()) throw UsageError("--commit needs an ID");
             commit = id;
           });
  DeclareDate(line, "--date", "Its place in the history (default: its commit's, then its own date)",
              date);
  history.Declare(line, "The series' machine (default: device and CPU)");
  policy.DeclareConfig(line, "Its renames are stored");
}

void PlaceAt(const Commit& commit, RunFacts& run) {
  run.order = ParseDate(commit.date).value_or(Date());
  run.follows_commit = true;
  run.ancestors = CountAncestors(commit);
}

void FileRuns(const std::vector<std::string>& files, const FilingOptions& options) {
  RunReader reader(options);
  std::vector<HistoryRun> runs;
  runs.reserve(files.size());
  for (const std::string& file : files) runs.push_back(reader.Read(file));
  RunStore store(options.history.folder);
  for (size_t i = 0; i < runs.size(); ++i) {
    // Otherwise adding a file again, after a commit, would file it under that commit too.
    const bool is_known = !options.commit && !options.date && store.HoldsMeasurement(runs[i]);
    const auto path = is_known ? std::nullopt : store.Add(runs[i]);
    if (path) {
      std::cout << fmt::format("Added {}{}\n", path->string(),
                               runs[i].is_dirty ? ", as a run of uncommitted edits" : "");
    } else {
      std::cout << files[i] << " is in the history already.\n";
    }
  }
}

void HistoryMeasurement::Declare(CommandLine& line) {
  line.AddText("--results", "Leave the measured results in this folder", folder);
  line.AddFlag("--ceilings", "Also measure the device's peak rates, which the report draws",
               has_ceilings);
}

void HistoryMeasurement::RequireWritable(const FilingOptions& filing) const {
  for (const std::filesystem::path& place :
       {std::filesystem::path(filing.history.folder), folder}) {
    try {
      CreateFolder(place);
      clgate::RequireWritable(place / ".trial", kBytesOfARun);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("cannot write in {}: {}", place.string(), error.what()));
    }
  }
}

std::string HistoryMeasurement::Record(const Suite& suite, const Filter& filter,
                                       const FilingOptions& filing) const {
  const std::filesystem::path cases = folder / "cases.json";
  const std::filesystem::path ceilings = folder / "ceilings.json";

  const auto [document, loaded] = MeasureOnItsMachine(suite, kProcessesForHistory, filter, cases);
  RequireUpToDate(suite, loaded);
  WriteResults(cases, document);
  std::filesystem::remove(ceilings);  // of an earlier run
  if (has_ceilings) MeasureCeilings(suite, ceilings);
  FileRuns({folder}, filing);
  return Results::FromJson(document, cases).Fault();
}

}  // namespace clgate
