#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/git/repository.hpp"
#include "gate/history/action_data.hpp"
#include "gate/history/run_file.hpp"
#include "gate/outputs/change_list.hpp"
#include "gate/suites/interrupt.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace clgate::commands {
namespace {

void WarnOfUnknownOrder(const Machine& machine) {
  const auto tie =
      std::ranges::adjacent_find(machine.runs, [](const RunFacts& a, const RunFacts& b) {
        return a.date == b.date && a.order == b.order && a.commit != b.commit;
      });
  if (tie == machine.runs.end()) return;
  std::cerr << Wrapped(
      Printable(fmt::format("warning: {} has runs of several commits at {}, in no known order; add "
                            "them with a time in --date",
                            machine.name, DateText(tie->date))));
}

struct FilingOptions {
  HistoryOptions history;
  PolicyOptions policy;
  std::optional<std::string> commit;
  std::optional<Date> date;

  void Declare(CommandLine& line) {
    line.Add("--commit", "What was measured (default: the file's, then git's)",
             [this](const std::string& id) {
               if (id.empty()) throw UsageError("--commit needs an ID");
               commit = id;
             });
    line.Add("--date", "Its place in the history (default: the file's, then git's)",
             [this](const std::string& text) {
               date = ParseDate(text);
               if (date) return;
               throw UsageError(fmt::format(
                   "--date is '{}'; write it as 2026-03-01 or 2026-03-01T12:00:00Z", text));
             });
    history.Declare(line, "The series' machine (default: device and CPU)");
    policy.DeclareConfig(line, "Its renames are stored");
  }
};

// Asks git once for each revision, however many files there are.
class RunReader {
 public:
  explicit RunReader(const FilingOptions& options)
      : options_(options), renames_(options.policy.Load().renames) {}

  HistoryRun Read(const std::string& file) {
    ThrowIfInterrupted();
    const Results results = Results::Read(file);
    if (results.cases().empty()) throw UsageError(file + " holds no case");
    HistoryRun run = HistoryRun::Of(results, options_.history.machine);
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
    run.order = ParseDate(commit ? commit->date : results.setup().date).value_or(Date());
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

}  // namespace

ExitCode AddToHistory(CommandLine& line) {
  std::vector<std::string> files;
  FilingOptions options;
  line.AddTexts("FILE!", "A result file, or a folder that holds one run", files);
  options.Declare(line);
  line.Parse();

  RunReader reader(options);
  // All are read first, so that a bad file leaves the history as it was.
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
  if (!options.history.machine &&
      std::ranges::count(runs, kUnnamedMachine, &RunFacts::machine) > 0) {
    std::cerr << "warning: results that name no device or CPU share the machine 'unnamed'; tell "
                 "them apart with --machine\n";
  }
  return ExitCode::kPass;
}

ExitCode ImportHistory(CommandLine& line) {
  std::vector<std::string> files;
  std::string suite;
  HistoryOptions history;
  line.AddTexts("FILE!", "Its data.js", files);
  line.AddText("--suite", "Only this one of its suites", suite);
  history.Declare(line, "The series' machine (default: the suite's name)");
  line.Parse();

  std::vector<HistoryRun> runs;
  for (const std::string& file : files) {
    std::ranges::move(ReadActionData(file, suite, history.machine), std::back_inserter(runs));
  }
  RunStore store(history.folder);
  size_t added = 0;
  for (const HistoryRun& run : runs) added += store.Add(run) ? 1 : 0;
  std::cout << fmt::format("Added {} to {}; {} there already.\n", Counted(added, "run"),
                           history.folder, runs.size() - added);
  return ExitCode::kPass;
}

ExitCode ListSteps(CommandLine& line) {
  std::string json;
  HistoryOptions history;
  PolicyOptions policy_options;
  line.AddText("--json", "Write them as JSON", json);
  policy_options.DeclareFilter(line, "Only");
  policy_options.DeclareForHistory(line);
  history.Declare(line);
  line.Parse();

  if (!json.empty()) RequireWritable(json);
  const Policy policy = policy_options.Load();
  const std::vector<Machine> machines = LoadHistory(history.folder, {}, policy.renames);
  if (machines.empty()) std::cerr << "warning: there is no run in " << history.folder << '\n';
  const auto has_match = [&](const Machine& machine) {
    return std::ranges::any_of(machine.series, [&](const Series& series) {
      return policy.filter.Admits(series.latest.name);
    });
  };
  if (!policy.filter.text().empty() && std::ranges::none_of(machines, has_match)) {
    throw UsageError(fmt::format("no case matches '{}'", policy.filter.text()));
  }
  std::vector<Changes> changes;
  changes.reserve(machines.size());
  for (const Machine& machine : machines) {
    WarnOfUnknownOrder(machine);
    changes.push_back(FindChanges(machine, policy));
  }
  (IsStream(json) ? std::cerr : std::cout) << ChangeListText(machines, changes) << std::flush;
  if (!json.empty()) WriteFile(json, ChangeListJson(machines, changes));
  return ExitCode::kPass;
}

}  // namespace clgate::commands
