#include <fmt/core.h>

#include <cstdlib>
#include <iostream>

#include "gate/baselines/baseline_file.hpp"
#include "gate/baselines/check.hpp"
#include "gate/baselines/kept_suite.hpp"
#include "gate/baselines/save.hpp"
#include "gate/commands/advice.hpp"
#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/suites/listing.hpp"
#include "io/command_line.hpp"

namespace clgate::commands {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultBaselines = "results/baselines";

struct BaselineOptions {
  SuiteOption suite;
  std::string folder = kDefaultBaselines;
  std::optional<std::string> machine;
  std::optional<int> processes;
  PolicyOptions policy;

  void Declare(CommandLine& line) {
    suite.Declare(line);
    line.AddText("--baselines", "The folder (default: results/baselines)", folder);
    line.AddText("--machine", "The baseline's name (default: device and CPU)", machine);
    DeclareProcesses(line, processes);
  }

  fs::path PathFor(const Suite& found) const {
    return BaselinePath(folder, machine ? *machine : Listing::Of(found).setup().MachineKey());
  }

  std::vector<std::string> SaveCommand(const std::string& program) const {
    std::vector<std::string> words = {program, "baseline", "save", suite.name};
    if (folder != kDefaultBaselines) words.insert(words.end(), {"--baselines", folder});
    if (machine) words.insert(words.end(), {"--machine", *machine});
    if (!policy.config.empty()) words.insert(words.end(), {"--config", policy.config});
    return words;
  }
};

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
  clgate::SaveBaseline(suite, path, {options.processes, {}, options.policy.ReadConfig()});
  constexpr const char* kFirst = "Nothing was checked: this run saved the first baseline.";
  return {.base = {}, .next = Results::Read(path).setup(), .method = kFirst, .notes = {kFirst}};
}

}  // namespace

ExitCode SaveBaseline(CommandLine& line) {
  BaselineOptions options;
  std::optional<Filter> filter;
  options.Declare(line);
  line.Add("--filter", "Replace only the cases that match this regex",
           [&](const std::string& text) { filter = Filter(text); });
  options.policy.DeclareConfig(line, "Its acceptances expire");
  line.Parse();

  const Suite suite = options.suite.Find();
  clgate::SaveBaseline(suite, options.PathFor(suite),
                       {options.processes, filter, options.policy.ReadConfig()});
  return ExitCode::kPass;
}

ExitCode CheckBaseline(CommandLine& line) {
  BaselineOptions options;
  CheckOptions check;
  bool saves_if_missing = false;
  VerdictOutputs outputs;
  options.Declare(line);
  line.AddFlag("--stored", "Use the stored figures, and not the kept suite", check.stored_only);
  line.AddFlag("--save-if-missing", "With no baseline, save one and pass", saves_if_missing);
  DeclareLiveOptions(line, check.gate);
  options.policy.DeclareForGate(line);
  options.policy.DeclareSides(line, check.gate.allow_other_device);
  outputs.Declare(line);
  line.Parse();

  outputs.RequireWritable();
  const Suite suite = options.suite.Find();
  const fs::path path = options.PathFor(suite);
  const Policy policy = options.policy.Load(SavedConfig(path));
  if (!fs::exists(path)) {
    if (!saves_if_missing) {
      throw std::runtime_error(
          fmt::format("this machine has no baseline at {}. Save one with `clgate baseline save`",
                      path.string()));
    }
    outputs.Write(SaveFirst(suite, path, options));
    return ExitCode::kPass;
  }
  check.processes = options.processes;
  Verdict verdict = clgate::CheckBaseline(suite, path, policy, check);
  AdviseAfterBaselineCheck(verdict, line.invocation(), options.policy.ConfigPath(),
                           options.SaveCommand(line.invocation().words.front()));
  return outputs.Publish(std::move(verdict));
}

}  // namespace clgate::commands
