#include "gate/commands/baseline.hpp"

#include <fmt/format.h>

#include <iostream>

#include "gate/baselines/baseline_file.hpp"
#include "gate/baselines/kept_suite.hpp"
#include "gate/baselines/save.hpp"
#include "gate/commands/advice.hpp"
#include "gate/commands/commands.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> SaveCommand(const std::string& program, const BaselineOptions& options,
                                     const std::string& build) {
  std::vector<std::string> words = {program, "baseline", "save", options.suite.name};
  if (options.suite.record.is_asked) words.emplace_back("--record");
  if (const std::string& prepare = options.suite.record.options.prepare; !prepare.empty())
    words.insert(words.end(), {"--prepare", prepare});
  for (const PrintedFigure& figure : options.suite.record.options.figures)
    words.insert(words.end(), {"--figure", figure.text()});
  if (!build.empty()) words.insert(words.end(), {"--build", build});
  if (options.allows_broken) words.emplace_back("--allow-broken");
  if (options.folder) words.insert(words.end(), {"--baselines", *options.folder});
  if (options.machine) words.insert(words.end(), {"--machine", *options.machine});
  if (!options.policy.config.empty())
    words.insert(words.end(), {"--config", options.policy.config});
  const Machines machines = options.suite.on.Named();
  for (const remote::Route& route : machines.routes)
    words.insert(words.end(), {"--on", route.command});
  for (const fs::path& path : machines.sent) words.insert(words.end(), {"--send", path});
  if (!options.suite.required_device.empty())
    words.insert(words.end(), {"--require-device", options.suite.required_device});
  return words;
}

// When a GPU's driver dies, the default device becomes the CPU, which has no baseline yet.
void RequireNoLostDevice(const fs::path& path, const BaselineOptions& options) {
  const bool is_named = options.machine || !EnvironmentValue("CLGATE_DEVICE").empty() ||
                        HasFlag(options.suite.arguments, "--device");
  const std::vector<std::string> machines = KeptMachines(path);
  if (is_named || machines.empty()) return;
  throw std::runtime_error(fmt::format(
      "this checkout has run on {}, and the default device is now {}. If that is meant, name it "
      "with `-- --device`, or run `clgate baseline save`",
      machines.front(), path.stem().string()));
}

Verdict SaveFirst(const Suite& suite, const fs::path& path, const BaselineOptions& options) {
  RequireNoLostDevice(path, options);
  std::cerr << fmt::format(
      "Nothing to check: this machine has no baseline at {}, so this run saves one, of all "
      "cases.\n",
      path.string());
  // A filter narrows one check, and must not narrow all later ones.
  SaveBaseline(suite, path,
               {options.processes, {}, options.policy.ReadConfig(), options.allows_broken});
  constexpr const char* kFirst = "Nothing was checked: this run saved the first baseline.";
  return Verdict(
      {.base = {}, .next = Results::Read(path).setup(), .method = kFirst, .notes = {kFirst}});
}

}  // namespace

void BaselineOptions::Declare(CommandLine& line, MachineOptions::Count machines) {
  suite.Declare(line, machines);
  line.AddText("--baselines", "The folder (default: results/baselines)", folder);
  line.AddText("--machine", "The baseline's name (default: device and CPU)", machine);
  line.AddFlag("--allow-broken", "Save a baseline even if some cases fail; checks pass those over",
               allows_broken);
  DeclareProcesses(line, processes);
}

fs::path BaselineOptions::PathFor(const Suite& found) const {
  const fs::path place = folder.value_or("results/baselines");
  return machine ? BaselinePath(place, *machine) : BaselinePath(place, Listing::Of(found).setup());
}

void BaselineCheckCommand::Declare(CommandLine& line, MachineOptions::Count machines) {
  BaselineOptions::Declare(line, machines);
  build.Declare(line);
  line.AddFlag("--stored", "Use the stored figures, and not the baseline's code",
               check.stored_only);
  line.AddFlag("--save-if-missing", "With no baseline, save one and pass", saves_if_missing);
  DeclareLiveOptions(line, check.gate);
  DeclareShortcuts(line, check.gate);
  DeclareExplaining(line, check.gate);
  policy.DeclareForGate(line);
  policy.DeclareSides(line, check.gate.allow_other_device);
  outputs.Declare(line);
}

BaselineCheckCommand::Result BaselineCheckCommand::Run(const Invocation& typed) {
  if (check.stored_only && check.gate.identical_cases == IdenticalCases::kNotRun)
    throw UsageError("--changed-only needs the baseline's code, which --stored leaves aside");

  const Verdict verdict = outputs.ExplainFailureOf({suite.name}, [&] { return Judge(typed); });
  const bool has_only_saved = saves_if_missing && verdict->cases.empty() && verdict->faults.empty();
  if (!has_only_saved) return {verdict, outputs.Publish(verdict)};
  outputs.Write(verdict);
  return {verdict, ExitCode::kPass};
}

Verdict BaselineCheckCommand::Judge(const Invocation& typed) {
  const Machines machines = suite.on.Named();
  RequireOneIfNamed(machines, machine);
  suite.record.options.foretells_gate = true;
  found =
      suite.BuildAndFind(build.both, saves_if_missing ? Purpose::kBase : Purpose::kNewSide, policy);
  return machines
      .JudgeOnEach(
          check.gate,
          [&](size_t index, const GateOptions& own) {
            return GateOutcome{JudgeOnItsMachine(
                machines.routes.size() > 1 ? machines.Bind(*found, index) : *found, own, typed)};
          })
      .verdict;
}

Verdict BaselineCheckCommand::JudgeOnItsMachine(const Suite& bound, const GateOptions& gate,
                                                const Invocation& typed) const {
  const fs::path path = PathFor(bound);
  const Policy loaded = policy.Load(SavedConfig(path));
  if (!fs::exists(path)) {
    if (!saves_if_missing) {
      throw std::runtime_error(
          fmt::format("{} machine has no baseline at {}. Save one with `clgate baseline save`",
                      bound.machine ? "that" : "this", path.string()));
    }
    return SaveFirst(bound, path, *this);
  }
  const bool is_binary = bound.workloads.empty() && !bound.record;
  const CheckOptions own{gate, processes, check.stored_only,
                         build.ForBase(is_binary ? bound.program.string() : suite.name)};
  return AdvisedAfterBaselineCheck(CheckBaseline(bound, path, loaded, own), typed,
                                   policy.ConfigPath(),
                                   SaveCommand(typed.words.front(), *this, build.both));
}

ExitCode commands::SaveBaseline(CommandLine& line) {
  BaselineOptions options;
  std::optional<Filter> filter;
  std::string build;
  options.Declare(line, MachineOptions::Count::kSeveral);
  DeclareBuild(line, build);
  line.Add("--filter", "Replace only the cases that match this regex",
           [&](const std::string& text) { filter = Filter(text); });
  options.policy.DeclareConfig(line, "Its acceptances expire");
  line.Parse();

  const Machines machines = options.suite.on.Named();
  RequireOneIfNamed(machines, options.machine);
  const Suite found = options.suite.BuildAndFind(build, Purpose::kBase, options.policy);
  std::set<fs::path> saved;
  machines.InTurn([&](size_t index) {
    const Suite suite = machines.Bind(found, index);
    const fs::path path = options.PathFor(suite);
    if (!saved.insert(path).second)
      throw UsageError(fmt::format(
          "its baseline would replace {}, which is that of an equal machine. Save it by itself, "
          "under a name from --machine",
          path.string()));
    clgate::SaveBaseline(
        suite, path,
        {options.processes, filter, options.policy.ReadConfig(), options.allows_broken});
  });
  return ExitCode::kPass;
}

ExitCode commands::CheckBaseline(CommandLine& line) {
  BaselineCheckCommand command;
  command.Declare(line, MachineOptions::Count::kSeveral);
  line.Parse();
  return command.Run(line.invocation()).code;
}

}  // namespace clgate
