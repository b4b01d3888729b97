#include "gate/commands/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>

#include "gate/git/worktree.hpp"
#include "gate/history/run_file.hpp"
#include "gate/outputs/phrases.hpp"
#include "gate/recording/record.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "protocol/variables.hpp"

namespace clgate {

void RecordFlags::Declare(CommandLine& line) {
  line.AddFlag("--record",
               "The suite is any OpenCL program: judge its result, its time and its launches",
               is_asked);
  line.AddList(
      "--figure",
      "NAME=REGEX: judge a number that it prints; NAME may end in :higher or :lower; repeatable",
      [this](const std::string& text) { options.figures.push_back(PrintedFigure::Parse(text)); });
  DeclareLimits(line);
}

void RecordFlags::DeclareLimits(CommandLine& line) {
  if (const std::string timeout = EnvironmentValue(worker::kCaseTimeoutVariable); !timeout.empty())
    options.timeout = ParseDuration(timeout, worker::kCaseTimeoutVariable);
  line.AddText("--prepare", "A shell command to run before each run of a recorded program, untimed",
               options.prepare);
  line.Add("--record-limit",
           fmt::format("The most bytes that a recording may hold (default: {}Gi)",
                       options.most_bytes >> 30U),
           [this](const std::string& text) {
             options.most_bytes = ParseCount(text).value_or(0);
             if (options.most_bytes > 0) return;
             throw UsageError(
                 fmt::format("--record-limit: '{}' is not a size: write 500Mi or 8Gi", text));
           });
  line.AddParsed("--record-timeout", "The longest that a recorded program may run (default: 5m)",
                 options.timeout, ParseDuration);
}

std::optional<RecordOptions> RecordFlags::For(Purpose purpose, const PolicyOptions& policy) const {
  if (!is_asked && (!options.figures.empty() || !options.prepare.empty()))
    throw UsageError("--figure and --prepare need --record");
  if (!is_asked) return std::nullopt;
  RecordOptions chosen = options;
  for (const PrintedFigure& figure : policy.Load().figures) {
    if (std::ranges::count(chosen.figures, figure.CaseName(), &PrintedFigure::CaseName) == 0)
      chosen.figures.push_back(figure);
  }
  chosen.runs_twice = purpose == Purpose::kBase;
  return chosen;
}

Suite SuiteOption::Find(Purpose purpose, const PolicyOptions& policy) const {
  return Recorded(
      on.Named()
          .Bind({.program = name, .arguments = arguments, .record = record.For(purpose, policy)})
          .Found());
}

Suite SuiteOption::BuildAndFind(const std::string& build, Purpose purpose,
                                const PolicyOptions& policy) const {
  return BuildHere(
      build, on.Named().Bind(
                 {.program = name, .arguments = arguments, .record = record.For(purpose, policy)}));
}

void DeclareBuild(CommandLine& line, std::string& command) {
  line.AddText("--build", "The shell command that builds the suite first", command);
}

void SuiteOption::Declare(CommandLine& line, MachineOptions::Count machines) {
  line.AddText("SUITE!", "A workload file, a folder of them, or a Google Benchmark binary", name);
  arguments = line.TakeSuiteArguments();
  DeclareRequiredDevice(line, required_device);
  record.Declare(line);
  on.Declare(line, machines);
}

void BuildOptions::Declare(CommandLine& line) {
  line.AddText("--build",
               "The shell command that builds the suite, in the base's checkout and here; workload "
               "files need none",
               both);
  line.AddText("--base-build", "The same for the base's checkout alone", base_only);
  line.AddText("--base-suite", "Where that leaves the suite, if not where it is here", base_suite);
}

BaseBuild BuildOptions::ForBase(const std::string& suite) const {
  return {base_only.empty() ? both : base_only, base_suite.empty() ? suite : base_suite};
}

void DeclareRequiredDevice(CommandLine& line, std::string& device) {
  line.Add(
      "--require-device",
      "gpu, cpu or part of a GPU's name, so that a dead GPU cannot pass on the CPU",
      [&line, &device](const std::string& text) {
        static const Pattern kAnyDevice("|all|[0-9]+:[0-9]+");
        static const Pattern kWithType("gpu|cpu|(gpu|cpu|other):.*");
        if (kAnyDevice.MatchesWhole(Lowercase(text)))
          throw UsageError(
              "name the device, as gpu or cpu: otherwise a dead GPU would pass on the CPU");
        const Invocation& typed = line.invocation();
        if (HasFlag(typed.suite_arguments, "--device") && !HasFlag(typed.words, "--record") &&
            typed.words.at(1) != "record")
          throw UsageError("give --require-device before --, or --device after it, and not both");
        // "AMD" or "Intel" names the CPU too.
        device = kWithType.MatchesWhole(Lowercase(text)) ? text : "gpu:" + text;
        setenv("CLGATE_DEVICE", device.c_str(), 1);
      });
}

void PolicyOptions::DeclareForGate(CommandLine& line) {
  line.AddParsed("--threshold", "The slowdown that must fail (default: 5%)", threshold,
                 ParsePercentage);
  line.AddList("--metric", "A counter to judge, as NAME or NAME:higher; repeatable",
               [this](const std::string& text) {
                 const Metric metric = Metric::Parse(text);
                 if (std::ranges::count(metrics, metric.name, &Metric::name) == 0)
                   metrics.push_back(metric);
               });
  line.Add("--min-coverage",
           "The share of its kernels' time that a recorded program's replays must cover",
           [this](const std::string& text) {
             least_coverage = ParseWithUnit(text, "%").value_or(INFINITY) / 100;
             if (*least_coverage <= 1) return;
             throw UsageError(
                 fmt::format("--min-coverage: '{}' is not a percentage from 0% to 100%", text));
           });
  line.Add("--tolerance",
           "The relative error that a recorded program's floats may have (default: 1e-5)",
           [this](const std::string& text) {
             tolerance = ParseWithUnit(text, "").value_or(0);
             if (tolerance > 0) return;
             throw UsageError(
                 fmt::format("--tolerance: '{}' is not a number above 0: write 1e-3", text));
           });
  DeclareFilter(line, "Judge only");
  DeclareConfig(line, "Rules and acceptances");
}

void PolicyOptions::DeclareForHistory(CommandLine& line) {
  line.AddParsed("--threshold",
                 "The creep that is listed; steps count from 0.3 of it (default: 5%)", threshold,
                 ParsePercentage);
  DeclareConfig(line, "Rules and renames");
}

void PolicyOptions::DeclareConfig(CommandLine& line, const std::string& use) {
  line.AddText("--config", use + " (default: ./clgate.json)", config);
}

void PolicyOptions::DeclareFilter(CommandLine& line, const std::string& use) {
  line.Add("--filter", use + " the cases that match this regex",
           [this](const std::string& text) { filter = Filter(text); });
}

void PolicyOptions::DeclareSides(CommandLine& line, bool& allow_other_device) {
  line.AddText("--base-config", "The base's config, whose acceptances have expired", base_config);
  line.AddFlag("--allow-other-device", "Compare two devices", allow_other_device);
}

std::optional<ConfigText> PolicyOptions::ReadConfig() const {
  if (config.empty() && !std::filesystem::exists(ConfigPath())) return std::nullopt;
  return {{ReadText(ConfigPath()), ConfigPath()}};
}

Policy PolicyOptions::Load(std::optional<ConfigText> found_base_config) const {
  if (!base_config.empty()) found_base_config = {ReadText(base_config), base_config};
  const std::optional<ConfigText> text = ReadConfig();
  Policy policy = text ? ParseConfig(*text, found_base_config) : Policy();
  policy.threshold = threshold.value_or(policy.threshold);
  policy.least_coverage = least_coverage;
  policy.tolerance = tolerance;
  policy.metrics = metrics;
  policy.filter = filter;
  return policy;
}

void HistoryOptions::Declare(CommandLine& line, const std::string& machine_help) {
  line.AddText("--history", "The folder (default: results/history)", folder);
  if (machine_help.empty()) return;
  line.Add("--machine", machine_help, [this](const std::string& name) {
    if (name.empty()) throw UsageError("--machine needs a name");
    machine = name;
  });
}

HistoryRun HistoryOptions::RunOf(const Results& results) const {
  return HistoryRun::Of(results, machine ? machine : FormerMachineIn(folder, results.setup()));
}

void DeclareLiveOptions(CommandLine& line, LiveOptions& options) {
  line.AddFlag("--no-pin", "Hold no thread to a CPU", options.leaves_threads_free);
  line.Add("--budget",
           "After this time, open cases are undecided (default: 5m, or more for a long program)",
           [&options](const std::string& text) {
             options.budget = ParseDuration(text, "--budget");
             options.is_budget_given = true;
           });
}

void DeclareShortcuts(CommandLine& line, GateOptions& options) {
  const auto choose = [&options](IdenticalCases choice) {
    return [&options, choice] {
      if (options.identical_cases != IdenticalCases::kRunOnce && options.identical_cases != choice)
        throw UsageError("give --changed-only or --time-all, and not both");
      options.identical_cases = choice;
    };
  };
  line.AddFlag("--changed-only", "Do not run the cases that are identical on both sides",
               choose(IdenticalCases::kNotRun));
  line.AddFlag("--time-all", "Time them like any other", choose(IdenticalCases::kTimed));
  line.AddFlag("--fail-fast", "Stop at the first case that fails", options.fails_fast);
}

void DeclareExplaining(CommandLine& line, GateOptions& options) {
  options.explains = true;
  options.announce = [](const Verdict& verdict) {
    std::cerr << "Seeking the causes of this verdict: " + Headline(verdict) + '\n';
  };
  line.Add("--keep", "Save the slower cases' sources, logs and binaries in this folder",
           [&options](const std::string& folder) {
             options.keep = folder;
             CreateFolder(options.keep);
             clgate::RequireWritable(options.keep / ".trial");
           });
  line.Add("--trace", "Write a recorded program's timelines into this folder, for Perfetto",
           [&options](const std::string& folder) {
             options.trace = folder;
             CreateFolder(options.trace);
             for (const char* name : {"base.json", "new.json"})
               clgate::RequireWritable(options.trace / name);
           });
}

void DeclareProcesses(CommandLine& line, std::optional<int>& processes) {
  line.AddCount("--processes", "How many fresh processes measure (default: 5, or 10 on a CPU)",
                processes);
}

void DeclareEnvironment(CommandLine& line, const std::string& name, const std::string& help,
                        Environment& environment) {
  line.AddList(name, help + "; repeatable", [&environment](const std::string& setting) {
    const size_t equals = setting.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw UsageError(fmt::format("'{}' is not a setting: write NAME=VALUE", setting));
    environment[setting.substr(0, equals)] = setting.substr(equals + 1);
  });
}

}  // namespace clgate
