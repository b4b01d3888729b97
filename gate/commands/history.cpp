#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/commands/judging.hpp"
#include "gate/git/repository.hpp"
#include "gate/history/action_data.hpp"
#include "gate/history/run_file.hpp"
#include "gate/outputs/change_list.hpp"
#include "gate/suites/interrupt.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace clgate::commands {
namespace {

void RequireMachineName(const Flags& flags) {
  if (flags.machine && flags.machine->empty()) throw UsageError("--machine needs a name");
}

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

// Asks git once for each revision, however many files there are.
class Filer {
 public:
  explicit Filer(const Flags& flags) : flags_(flags), renames_(PolicyOf(flags).renames) {
    if (flags.commit && flags.commit->empty()) throw UsageError("--commit needs an ID");
    if (flags.date && !ParseDate(*flags.date)) {
      throw UsageError(fmt::format("--date is '{}'; write it as 2026-03-01 or 2026-03-01T12:00:00Z",
                                   *flags.date));
    }
  }

  HistoryRun Read(const std::string& file) {
    ThrowIfInterrupted();
    const Results results = Results::Read(file);
    if (results.cases().empty()) throw UsageError(file + " holds no case");
    HistoryRun run = HistoryRun::Of(results, flags_.machine);
    run.renames = renames_;
    if (flags_.commit) run.commit = *flags_.commit;
    const std::optional<Commit>& commit = Find(run.commit.empty() ? "HEAD" : run.commit);
    if (commit) {
      if (run.commit.empty()) run.is_dirty |= is_dirty_now_;
      run.commit = commit->id;
      run.subject = commit->subject;
    }
    std::optional<Date> date = ParseDate(flags_.date.value_or(results.setup().date));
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

  const Flags& flags_;
  std::vector<Policy::Rename> renames_;
  std::map<std::string, std::optional<Commit>> commits_;
  bool is_dirty_now_ = HasUncommittedEdits();
};

}  // namespace

ExitCode AddToHistory(const Flags& flags) {
  RequireMachineName(flags);
  Filer filer(flags);
  // All are read first, so that a bad file leaves the history as it was.
  std::vector<HistoryRun> runs;
  runs.reserve(flags.files.size());
  for (const std::string& file : flags.files) runs.push_back(filer.Read(file));
  RunStore store(flags.history);
  for (size_t i = 0; i < runs.size(); ++i) {
    // Otherwise adding a file again, after a commit, would file it under that commit too.
    const bool is_known = !flags.commit && !flags.date && store.HoldsMeasurement(runs[i]);
    const auto path = is_known ? std::nullopt : store.Add(runs[i]);
    if (path) {
      std::cout << fmt::format("Added {}{}\n", path->string(),
                               runs[i].is_dirty ? ", as a run of uncommitted edits" : "");
    } else {
      std::cout << flags.files[i] << " is in the history already.\n";
    }
  }
  if (!flags.machine && std::ranges::count(runs, kUnnamedMachine, &RunFacts::machine) > 0) {
    std::cerr << "warning: results that name no device or CPU share the machine 'unnamed'; tell "
                 "them apart with --machine\n";
  }
  return ExitCode::kPass;
}

ExitCode ImportHistory(const Flags& flags) {
  RequireMachineName(flags);
  std::vector<HistoryRun> runs;
  for (const std::string& file : flags.files) {
    std::ranges::move(ReadActionData(file, flags.suite, flags.machine), std::back_inserter(runs));
  }
  RunStore store(flags.history);
  size_t added = 0;
  for (const HistoryRun& run : runs) added += store.Add(run) ? 1 : 0;
  std::cout << fmt::format("Added {} to {}; {} there already.\n", Counted(added, "run"),
                           flags.history, runs.size() - added);
  return ExitCode::kPass;
}

ExitCode ListSteps(const Flags& flags) {
  RequireWritableOutputs(flags);
  const Policy policy = PolicyOf(flags);
  const std::vector<Machine> machines = LoadHistory(flags.history, {}, policy.renames);
  if (machines.empty()) std::cerr << "warning: there is no run in " << flags.history << '\n';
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
  (IsStream(flags.json) ? std::cerr : std::cout) << ChangeListText(machines, changes) << std::flush;
  if (!flags.json.empty()) WriteFile(flags.json, ChangeListJson(machines, changes));
  return ExitCode::kPass;
}

}  // namespace clgate::commands
