#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "gate/baselines/baseline_file.hpp"
#include "gate/baselines/check.hpp"
#include "gate/baselines/kept_suite.hpp"
#include "gate/commands/advice.hpp"
#include "gate/commands/commands.hpp"
#include "gate/commands/judging.hpp"
#include "gate/outputs/outputs.hpp"
#include "gate/results/result_json.hpp"
#include "gate/suites/measurement.hpp"
#include "gate/suites/worker_process.hpp"
#include "io/command_line.hpp"
#include "io/file.hpp"
#include "io/json_text.hpp"
#include "protocol/case_name.hpp"

namespace clgate::commands {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSavedConfig = "config";

fs::path PathFor(const Suite& suite, const Flags& flags) {
  if (flags.machine) return BaselinePath(flags.baselines, *flags.machine);
  return BaselinePath(flags.baselines, Listing::Of(suite).setup().MachineKey());
}

void RequireSound(const Json& document) {
  const Results results = Results::FromJson(document, "the new results");
  std::cout << SummaryText(results);
  if (const std::string fault = results.Fault(); !fault.empty()) {
    throw std::runtime_error(fault + ", so no baseline was saved");
  }
}

// The baseline is whole without its suite, so a failure here only warns.
void TryToKeep(const std::function<void()>& keep) {
  try {
    keep();
  } catch (const std::exception& error) {
    std::cerr << "warning: the suite is not kept, so checks will not be live: " << error.what()
              << '\n';
  }
}

// The config goes with the figures, since its acceptances expire once they are in the baseline.
void Write(const fs::path& path, Json baseline, const Json& config) {
  baseline["context"].erase(kSavedConfig);
  if (!config.empty()) baseline["context"][kSavedConfig] = config;
  WriteResults(path, baseline);
}

void SaveWhole(const Suite& suite, const fs::path& path, std::optional<int> processes,
               const Json& config) {
  const Json fresh = AsBaseline(Measure(suite, processes, {}, path));
  RequireSound(fresh);
  Write(path, fresh, config);
  TryToKeep([&] { KeepSuite(suite, path, {}, {}); });
}

void SaveCases(const Suite& suite, const fs::path& path, std::optional<int> processes,
               const Json& config, const Filter& filter) {
  Json baseline = ReadResultJson(path);
  const Suite recorded = AsRecorded(suite, baseline);
  // A case that was removed leaves the filter nothing to measure, and is simply dropped.
  Json fresh = Listing::Of(recorded).document;
  if (std::ranges::any_of(fresh["benchmarks"], [&](const Json& row) {
        return filter.Admits(PlainName(row.at("name").get<std::string>()));
      })) {
    fresh = AsBaseline(Measure(recorded, processes, filter, path));
    RequireSound(fresh);
  }
  const Replacement replaced = ReplaceCases(baseline, fresh, filter);
  if (replaced.cases.empty()) throw UsageError(fmt::format("no case matches '{}'", filter.text()));
  std::vector<KeptBuild> earlier;
  if (!replaced.is_whole) TryToKeep([&] { earlier = KeptBuildsOf(path); });
  Write(path, baseline, config);
  // With no earlier build, this one would stand in for cases that it did not produce.
  if (replaced.is_whole || !earlier.empty()) {
    TryToKeep([&] { KeepSuite(recorded, path, earlier, replaced.cases); });
  }
}

void Save(Suite suite, const fs::path& path, const Flags& flags) {
  const Filter filter(flags.filter.value_or(""));
  const fs::path config_path = ConfigPath(flags);
  const Json config = flags.config.empty() && !fs::exists(config_path)
                          ? Json::object()
                          : ParseJson(ReadText(config_path), config_path);
  CreateFolder(flags.baselines);
  RequireWritable(path);
  if (flags.filter && fs::exists(path)) {
    SaveCases(suite, path, flags.processes, config, filter);
  } else {
    if (!filter.text().empty()) suite.arguments.push_back("--benchmark_filter=" + filter.text());
    SaveWhole(suite, path, flags.processes, config);
  }
  std::cout << "Saved the baseline " << path.string() << '\n';
}

// When a GPU's driver dies, the default device becomes the CPU, which has no baseline yet.
void RequireNoLostDevice(const fs::path& path, const Flags& flags) {
  const char* variable = std::getenv("CLGATE_DEVICE");
  const bool is_named = flags.machine || (variable != nullptr && *variable != '\0') ||
                        WithoutFlags(flags.suite_arguments, {"--device"}) != flags.suite_arguments;
  const std::vector<std::string> machines = KeptMachines(path);
  if (is_named || machines.empty()) return;
  throw std::runtime_error(fmt::format(
      "this checkout has run on {}, and the default device is now {}. If that is meant, name it "
      "with `-- --device`, or run `clgate baseline save`",
      machines.front(), path.stem().string()));
}

ExitCode SaveFirst(const Suite& suite, const fs::path& path, Flags flags) {
  const std::string absence = "this machine has no baseline at " + path.string();
  if (!flags.save_if_missing) {
    throw std::runtime_error(absence + ". Save one with `clgate baseline save`");
  }
  RequireNoLostDevice(path, flags);
  std::cerr << "Nothing to check: " << absence << ", so this run saves one, of all cases.\n";
  // It narrows one check, and must not narrow all later ones.
  flags.filter.reset();
  Save(suite, path, flags);
  const Setup setup = Results::Read(path).setup();
  constexpr const char* kFirst = "Nothing was checked: this run saved the first baseline.";
  WriteOutputs({.base = {}, .next = setup, .method = kFirst, .notes = {kFirst}}, flags);
  return ExitCode::kPass;
}

std::optional<ConfigText> SavedConfig(const fs::path& path) {
  if (!fs::exists(path)) return std::nullopt;
  return {{JsonLine(ReadResultJson(path)["context"].value(kSavedConfig, Json::object())), path}};
}

}  // namespace

ExitCode SaveBaseline(const Flags& flags) {
  const Suite suite = Suite::Find(flags.next, flags.suite_arguments);
  Save(suite, PathFor(suite, flags), flags);
  return ExitCode::kPass;
}

ExitCode CheckBaseline(const Flags& flags) {
  const CheckOptions options{GateOptionsOf(flags), flags.processes, flags.stored_only};
  RequireWritableOutputs(flags);
  const Suite suite = Suite::Find(flags.next, flags.suite_arguments);
  const fs::path path = PathFor(suite, flags);
  const Policy policy = PolicyOf(flags, SavedConfig(path));
  if (!fs::exists(path)) return SaveFirst(suite, path, flags);
  Verdict verdict = clgate::CheckBaseline(suite, path, policy, options);
  AdviseAfterBaselineCheck(verdict, flags);
  return Report(std::move(verdict), flags);
}

}  // namespace clgate::commands
