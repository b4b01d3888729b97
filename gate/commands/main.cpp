#include <fmt/core.h>
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "gate/commands/commands.hpp"
#include "gate/suites/interrupt.hpp"
#include "io/command_line.hpp"

namespace clgate {
namespace {

constexpr const char* kExitCodes =
    "Words after -- go to the suite.\n"
    "Exit codes: 0 pass, 1 regression, 2 bad usage or input, 3 broken, 4 undecided.";

class CommandLine {
 public:
  explicit CommandLine(Flags& flags) : flags_(flags) {
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app_.footer(kExitCodes)->require_subcommand(1);
    app_.set_version_flag("--version", "clgate " CLGATE_VERSION);
    DeclareRun();
    DeclareCompare();
    DeclareGate();
    DeclareBaseline();
    DeclareCalibrate();
    DeclareBisect();
    DeclareMerge();
    DeclareHistory();
    DeclareReport();
  }

  ExitCode Run() {
    try {
      app_.parse(ForParser({flags_.words.begin() + 1, flags_.words.end()}));
    } catch (const CLI::ExtrasError&) {
      throw UsageError(
          fmt::format("unknown argument '{}'. A suite's own flags go after --; see --help",
                      app_.remaining(/*recurse=*/true).front()));
    } catch (const CLI::ParseError& error) {
      if (const auto unknown = app_.remaining(); error.get_exit_code() != 0 && !unknown.empty()) {
        throw UsageError(fmt::format("unknown command '{}'; see --help", unknown.front()));
      }
      if (error.get_exit_code() != 0) throw UsageError(std::string(error.what()) + "; see --help");
      app_.exit(error);
      return ExitCode::kPass;
    }
    const auto chosen =
        std::ranges::find_if(actions_, [](auto& entry) { return entry.first->parsed(); });
    const bool runs_suite = chosen->first->get_option_no_throw("SUITE") != nullptr ||
                            chosen->first->get_option_no_throw("--build") != nullptr;
    if (!flags_.suite_arguments.empty() && !runs_suite) {
      throw UsageError("this command runs no suite, so it takes no words after --");
    }
    return chosen->second(flags_);
  }

 private:
  using Action = ExitCode (*)(const Flags&);

  CLI::App& Declare(CLI::App& parent, const char* name, const char* purpose, Action action) {
    CLI::App* command = parent.add_subcommand(name, purpose);
    actions_[command] = action;
    return *command;
  }

  void DeclareRun() {
    CLI::App& run = Declare(app_, "run", "Measure a suite in fresh processes", commands::Run);
    AddSuite(run);
    run.add_option("--out", flags_.out, "The Google Benchmark JSON file to write")->required();
    AddProcesses(run);
  }

  void DeclareCompare() {
    CLI::App& compare = Declare(app_, "compare", "Judge stored results", commands::Compare);
    compare.add_option("BASE", flags_.base, "A result file, or a folder of them")->required();
    compare.add_option("NEW", flags_.next, "The same; optional with --families");
    compare
        .add_option("--families", flags_.families, "Pair the cases of two families, by two regexes")
        ->expected(2)
        ->allow_extra_args(false);
    AddJudging(compare);
  }

  void DeclareGate() {
    CLI::App& gate = Declare(app_, "gate", "Judge two suites live, in turns", commands::Gate);
    gate.add_option("BASE_SUITE", flags_.base, "The suite before the change");
    gate.add_option("NEW_SUITE", flags_.next, "The suite after it");
    CLI::Option* revision = gate.add_option("--base-rev", flags_.base_revision,
                                            "Gate the working tree against this revision");
    for (CLI::Option* option : AddBuild(gate)) option->needs(revision);
    revision->needs("--suite");
    AddList(gate, "--base-env", flags_.base_environment, "NAME=VALUE for the base");
    AddList(gate, "--new-env", flags_.new_environment, "NAME=VALUE for the new side");
    gate.add_option("--shard", flags_.shard, "Judge the I-th of N parts, as 2/4");
    AddLiveFlags(gate);
    AddJudging(gate);
  }

  void DeclareBaseline() {
    CLI::App& baseline = *app_.add_subcommand("baseline", "Keep or check this machine's baseline");
    baseline.require_subcommand(1);
    CLI::App& save = Declare(baseline, "save", "Measure, and store the figures and the suite",
                             commands::SaveBaseline);
    CLI::App& check =
        Declare(baseline, "check", "Judge a suite against the baseline", commands::CheckBaseline);
    for (CLI::App* command : {&save, &check}) {
      AddSuite(*command);
      command->add_option("--baselines", flags_.baselines, "The folder")->capture_default_str();
      command->add_option("--machine", flags_.machine,
                          "The baseline's name (default: device and CPU)");
      AddProcesses(*command);
    }
    save.add_option("--filter", flags_.filter, "Replace only the cases that match this regex");
    save.add_option("--config", flags_.config, "Its acceptances expire (default: ./clgate.json)");
    check.add_flag("--stored", flags_.stored_only,
                   "Use the stored figures, and not the kept suite");
    check.add_flag("--save-if-missing", flags_.save_if_missing,
                   "With no baseline, save one and pass");
    AddLiveFlags(check);
    AddJudging(check);
  }

  void DeclareCalibrate() {
    CLI::App& calibrate =
        Declare(app_, "calibrate", "Gate a suite against itself, to learn this machine's noise",
                commands::Calibrate);
    AddSuite(calibrate);
    calibrate.add_option("--trials", flags_.trials, "How many gates")
        ->check(kCount)
        ->capture_default_str();
    AddLiveFlags(calibrate);
    AddPolicy(calibrate);
  }

  void DeclareBisect() {
    CLI::App& bisect =
        Declare(app_, "bisect", "Find the commit that slowed a case", commands::Bisect);
    bisect.footer(
        "Words after -- go to the suite.\n"
        "Exit codes: 0 it found the commit, 2 bad usage or input, 3 broken, 4 it cannot decide.");
    bisect.add_option("GOOD", flags_.base, "A revision that is fast")->required();
    bisect.add_option("BAD", flags_.next, "A later one that is slow")->required();
    AddBuild(bisect).back()->required();
    AddList(bisect, "--env", flags_.new_environment,
            "NAME=VALUE; {worktree} is the commit's checkout");
    AddLiveFlags(bisect);
    AddPolicy(bisect);
  }

  void DeclareMerge() {
    CLI::App& merge =
        Declare(app_, "merge", "Make one verdict from those of shards", commands::Merge);
    merge.add_option("VERDICT", flags_.files, "Files written by --json")->required()->take_all();
    merge.add_option("--expect", flags_.expected_verdicts, "Fewer verdicts than this are broken")
        ->check(kCount);
    AddOutputs(merge);
  }

  void DeclareHistory() {
    CLI::App& history =
        *app_.add_subcommand("history", "Keep runs, and find lasting changes in them");
    history.require_subcommand(1);
    CLI::App& add = Declare(history, "add", "Store runs", commands::AddToHistory);
    add.add_option("FILE", flags_.files, "A result file, or a folder that holds one run")
        ->required()
        ->take_all();
    add.add_option("--commit", flags_.commit,
                   "What was measured (default: the file's, then git's)");
    add.add_option("--date", flags_.date,
                   "Its place in the history (default: the file's, then git's)");
    add.add_option("--machine", flags_.machine, "The series' machine (default: device and CPU)");
    add.add_option("--config", flags_.config, "Its renames are stored (default: ./clgate.json)");
    CLI::App& import = Declare(history, "import", "Store the runs of github-action-benchmark",
                               commands::ImportHistory);
    import.add_option("FILE", flags_.files, "Its data.js")->required()->take_all();
    import.add_option("--suite", flags_.suite, "Only this one of its suites");
    import.add_option("--machine", flags_.machine,
                      "The series' machine (default: the suite's name)");
    CLI::App& steps = Declare(history, "steps", "List lasting changes", commands::ListSteps);
    steps.add_option("--json", flags_.json, "Write them as JSON");
    steps.add_option("--filter", flags_.filter, "Only the cases that match this regex");
    AddTrendPolicy(steps);
    for (CLI::App* command : {&add, &import, &steps}) AddHistory(*command);
  }

  void DeclareReport() {
    CLI::App& report = Declare(app_, "report", "Draw results and their history on one page",
                               commands::WriteReport);
    report.add_option("RESULT", flags_.files, "Result files, and verdicts written by --json")
        ->take_all();
    report.add_option("--out", flags_.out, "The HTML file to write")->required();
    report.add_option("--csv", flags_.csv, "Also write every run's figures as CSV");
    report.add_option("--machine", flags_.machine,
                      "The results' machine (default: device and CPU)");
    AddHistory(report);
    AddTrendPolicy(report);
  }

  void AddHistory(CLI::App& command) {
    command.add_option("--history", flags_.history, "The folder")->capture_default_str();
  }

  void AddTrendPolicy(CLI::App& command) {
    command.add_option("--threshold", flags_.threshold,
                       "The creep that is listed; steps count from 0.3 of it (default: 5%)");
    command.add_option("--config", flags_.config, "Rules and renames (default: ./clgate.json)");
  }

  static void AddList(CLI::App& command, const char* name, std::vector<std::string>& values,
                      const std::string& help) {
    command.add_option(name, values, help + "; repeatable")->take_all()->allow_extra_args(false);
  }

  void AddSuite(CLI::App& command) {
    command
        .add_option("SUITE", flags_.next,
                    "A workload file, a folder of them, or a Google Benchmark binary")
        ->required();
  }

  void AddProcesses(CLI::App& command) {
    command
        .add_option("--processes", flags_.processes,
                    "How many fresh processes measure (default: 5, or 10 on a CPU)")
        ->check(kCount);
  }

  void AddLiveFlags(CLI::App& command) {
    command.add_flag("--no-pin", flags_.no_pin, "Hold no thread to a CPU");
    command.add_option("--budget", flags_.budget, "After this time, open cases are undecided")
        ->capture_default_str();
  }

  std::vector<CLI::Option*> AddBuild(CLI::App& command) {
    return {command.add_option("--build", flags_.build,
                               "The shell command that builds the suite; workload files need none"),
            command.add_option("--suite", flags_.suite, "Where that leaves the suite")};
  }

  void AddPolicy(CLI::App& command) {
    command.add_option("--threshold", flags_.threshold,
                       "The slowdown that must fail (default: 5%)");
    AddList(command, "--metric", flags_.metrics, "A counter to judge, as NAME or NAME:higher");
    command.add_option("--filter", flags_.filter, "Judge only the cases that match this regex");
    command.add_option("--config", flags_.config, "Rules and acceptances (default: ./clgate.json)");
  }

  void AddOutputs(CLI::App& command) {
    command.add_option("--undecided", flags_.undecided, "warn makes an undecided verdict exit 0")
        ->check(CLI::IsMember({"fail", "warn"}));
    command.add_option("--json", flags_.json, "Write the verdict as JSON");
    command.add_option("--markdown", flags_.markdown, "Write it as Markdown, for a pull request");
    command.add_option("--junit", flags_.junit, "Write it as JUnit XML");
    command.add_option("--html", flags_.html, "Write it as a page");
  }

  void AddJudging(CLI::App& command) {
    AddPolicy(command);
    command.add_option("--base-config", flags_.base_config,
                       "The base's config, whose acceptances have expired");
    command.add_flag("--allow-other-device", flags_.allow_other_device, "Compare two devices");
    AddOutputs(command);
  }

  static inline const CLI::Range kCount{1, 100000};

  Flags& flags_;
  CLI::App app_{"A performance regression gate for OpenCL.", "clgate"};
  std::map<const CLI::App*, Action> actions_;
};

}  // namespace
}  // namespace clgate

int main(int argc, char** argv) {
#ifdef __GLIBC__
  // A large comparison makes millions of small objects, which malloc's defaults serve slowly.
  mallopt(M_MXFAST, 0);
  mallopt(M_TOP_PAD, 16 << 20);
#endif
  return clgate::RunInterruptibly([&] {
    return clgate::RunProgram("clgate", [&] {
      clgate::Flags flags;
      char** const end = argv + argc;
      char** const dashes = std::find(argv, end, std::string_view("--"));
      flags.words.assign(argv, dashes);
      if (dashes != end) flags.suite_arguments.assign(dashes + 1, end);
      return clgate::CommandLine(flags).Run();
    });
  });
}
