#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/commands/filing.hpp"
#include "gate/history/action_data.hpp"
#include "gate/history/news.hpp"
#include "gate/history/run_file.hpp"
#include "gate/outputs/change_list.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace clgate::commands {
namespace {

void WarnOfUnknownOrder(const Machine& machine) {
  const auto tie =
      std::ranges::adjacent_find(machine.runs, [](const RunFacts& a, const RunFacts& b) {
        return a.Place() == b.Place() && a.commit != b.commit;
      });
  if (tie == machine.runs.end()) return;
  std::cerr << Wrapped(
      Printable(fmt::format("warning: {} has runs of several commits at {}, in no known order; add "
                            "them with a time in --date",
                            machine.name, DateText(tie->date))));
}

// Of one night, though its job may be late. A machine that is no longer used then has no news.
Date StartOfNewestRuns(const std::vector<Machine>& machines) {
  Date newest = {};
  for (const Machine& machine : machines)
    newest = std::max(newest, std::ranges::max(machine.runs, {}, &RunFacts::date).date);
  return newest - std::chrono::hours(12);
}

}  // namespace

ExitCode AddToHistory(CommandLine& line) {
  std::vector<std::string> files;
  FilingOptions options;
  line.AddTexts("FILE!", "A result file, or a folder that holds one run", files);
  options.Declare(line);
  line.Parse();

  FileRuns(files, options);
  return ExitCode::kPass;
}

ExitCode RecordHistory(CommandLine& line) {
  const TemporaryFolder scratch;
  SuiteOption suite;
  HistoryMeasurement measurement{scratch.path()};
  FilingOptions filing;
  std::string build;
  suite.Declare(line, MachineOptions::Count::kSeveral);
  DeclareBuild(line, build);
  measurement.Declare(line);
  filing.Declare(line);
  line.Parse();

  measurement.RequireWritable(filing);
  const Machines machines = suite.on.Named();
  RequireOneIfNamed(machines, filing.history.machine);
  const Suite found = suite.BuildAndFind(build, Purpose::kNewSide, filing.policy);
  machines.InTurn([&](size_t index) {
    HistoryMeasurement own = measurement;
    CreateFolder(own.folder = machines.FolderFor(index, measurement.folder));
    const std::string fault = own.Record(machines.Bind(found, index), {}, filing);
    if (!fault.empty()) throw std::runtime_error(fault);
  });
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
    ImportedRuns imported = ReadActionData(file, suite, history.machine);
    std::ranges::move(imported.runs, std::back_inserter(runs));
    for (const std::string& warning : imported.warnings)
      std::cerr << Wrapped(Printable("warning: " + warning));
  }
  // The file may have the author's time, which a rebase leaves out of order.
  if (AskGit(".", {"rev-parse", "--git-dir"})) {
    for (HistoryRun& run : runs) {
      if (const std::optional<Commit> commit = FindCommit(run.commit)) PlaceAt(*commit, run);
    }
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
  bool fails_on_new = false;
  std::optional<Date> since;
  line.AddText("--json", "Write them as JSON", json);
  line.AddFlag("--fail-on-new", "Exit 1 if the newest runs have shown a change for the worse",
               fails_on_new);
  DeclareDate(line, "--since",
              "Runs from this date on are new (default: the history's last 12 hours)", since);
  policy_options.DeclareFilter(line, "Only");
  policy_options.DeclareForHistory(line);
  history.Declare(line);
  line.Parse();

  if (!json.empty()) RequireWritable(json);
  const Policy policy = policy_options.Load();
  const std::vector<Machine> machines = LoadHistory(history.folder, {}, policy.renames);
  const auto has_new_run = [&](const Machine& machine) {
    return std::ranges::any_of(
        machine.runs, [&](const RunFacts& run) { return run.date >= since.value_or(Date::min()); });
  };
  if (fails_on_new && std::ranges::none_of(machines, has_new_run))
    throw UsageError("there is no new run to judge in " + history.folder);
  if (fails_on_new && !since) since = StartOfNewestRuns(machines);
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
  size_t news = 0;
  for (const Machine& machine : machines) {
    WarnOfUnknownOrder(machine);
    changes.push_back(FindChanges(machine, policy));
    if (since) news += MarkNews(machine, policy, *since, changes.back());
  }
  std::string text = ChangeListText(machines, changes);
  if (since) {
    text += fmt::format("\nThe runs since {} have shown {} for the worse.\n", DateText(*since),
                        Counted(news, "new change"));
  }
  (IsStream(json) ? std::cerr : std::cout) << text << std::flush;
  if (!json.empty()) WriteFile(json, ChangeListJson(machines, changes));
  if (!fails_on_new) return ExitCode::kPass;
  if (news > 0) return ExitCode::kRegression;
  const auto can_show_news = [&](const Machine& machine) {
    return CanShowNews(machine, policy, since.value());
  };
  if (std::ranges::any_of(machines, can_show_news)) return ExitCode::kPass;
  std::cerr
      << "clgate: nothing was judged: no case has a new figure and enough runs to show a change\n";
  return ExitCode::kUndecided;
}

}  // namespace clgate::commands
