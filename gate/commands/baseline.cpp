#include "gate/commands/baseline.hpp"

#include <fmt/format.h>

#include <cstdlib>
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
  if (!options.suite.required_device.empty())
    words.insert(words.end(), {"--require-device", options.suite.required_device});
  return words;
}

// When a GPU's driver dies, the default device becomes the CPU, which has no baseline yet.
void RequireNoLostDevice(const fs::path& path, const BaselineOptions& options) {
  const char* variable = std::getenv("CLGATE_DEVICE");
  const bool is_named = options.machine || (variable != nullptr && *variable != '\0') ||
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

void BaselineOptions::Declare(CommandLine& line) {
  suite.Declare(line);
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

void BaselineCheckCommand::Declare(CommandLine& line) {
  BaselineOptions::Declare(line);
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

  bool is_first = false;
  const Verdict verdict =
      outputs.ExplainFailureOf({suite.name}, [&] { return Judge(typed, is_first); });
  if (!is_first) return {verdict, outputs.Publish(verdict)};
  outputs.Write(verdict);
  return {verdict, ExitCode::kPass};
}

Verdict BaselineCheckCommand::Judge(const Invocation& typed, bool& is_first) {
  suite.record.options.foretells_gate = true;
  found =
      suite.BuildAndFind(build.both, saves_if_missing ? Purpose::kBase : Purpose::kNewSide, policy);
  const fs::path path = PathFor(*found);
  const Policy loaded = policy.Load(SavedConfig(path));
  if (!fs::exists(path)) {
    if (!saves_if_missing) {
      throw std::runtime_error(
          fmt::format("this machine has no baseline at {}. Save one with `clgate baseline save`",
                      path.string()));
    }
    is_first = true;
    return SaveFirst(*found, path, *this);
  }
  check.processes = processes;
  const bool is_binary = found->workloads.empty();
  check.base_build = build.ForBase(is_binary ? found->program.string() : suite.name);
  return AdvisedAfterBaselineCheck(CheckBaseline(*found, path, loaded, check), typed,
                                   policy.ConfigPath(),
                                   SaveCommand(typed.words.front(), *this, build.both));
}

ExitCode commands::SaveBaseline(CommandLine& line) {
  BaselineOptions options;
  std::optional<Filter> filter;
  std::string build;
  options.Declare(line);
  DeclareBuild(line, build);
  line.Add("--filter", "Replace only the cases that match this regex",
           [&](const std::string& text) { filter = Filter(text); });
  options.policy.DeclareConfig(line, "Its acceptances expire");
  line.Parse();

  const Suite suite = options.suite.BuildAndFind(build, Purpose::kBase, options.policy);
  clgate::SaveBaseline(
      suite, options.PathFor(suite),
      {options.processes, filter, options.policy.ReadConfig(), options.allows_broken});
  return ExitCode::kPass;
}

ExitCode commands::CheckBaseline(CommandLine& line) {
  BaselineCheckCommand command;
  command.Declare(line);
  line.Parse();
  return command.Run(line.invocation()).code;
}

}  // namespace clgate
