#include <fmt/core.h>

#include <algorithm>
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
#include "io/file.hpp"
#include "protocol/case_name.hpp"

namespace clgate::commands {
namespace {

namespace fs = std::filesystem;

fs::path PathFor(const Suite& suite, const Flags& flags) {
  if (flags.machine) return BaselinePath(flags.baselines, *flags.machine);
  const Setup setup = Setup::FromContext(Listing::Of(suite).document.at("context"));
  return BaselinePath(flags.baselines, setup.MachineKey());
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

void SaveWhole(const Suite& suite, const fs::path& path, int processes) {
  const Json fresh = AsBaseline(Measure(suite, processes));
  RequireSound(fresh);
  WriteResults(path, fresh);
  TryToKeep([&] { KeepSuite(suite, path, {}, {}); });
}

void SaveCases(const Suite& suite, const fs::path& path, int processes, const Filter& filter) {
  const Json old = ReadResultJson(path);
  const Suite recorded = WithRecordedArguments(suite, old);
  // A case that was removed leaves the filter nothing to measure, and is simply dropped.
  Json fresh = Listing::Of(recorded).document;
  if (std::ranges::any_of(fresh["benchmarks"], [&](const Json& row) {
        return filter.Admits(PlainName(row.at("name").get<std::string>()));
      })) {
    fresh = AsBaseline(Measure(recorded, processes, filter));
    RequireSound(fresh);
  }
  const Json merged = WithCasesReplaced(old, fresh, filter);
  if (merged == old) throw UsageError(fmt::format("no case matches '{}'", filter.text()));
  std::vector<KeptBuild> earlier;
  if (!filter.text().empty()) TryToKeep([&] { earlier = KeptBuildsOf(path); });
  WriteResults(path, merged);
  // With no earlier build, this one would stand in for cases that it did not produce.
  if (filter.text().empty() || !earlier.empty()) {
    TryToKeep([&] { KeepSuite(suite, path, earlier, filter); });
  }
}

ExitCode Save(Suite suite, const fs::path& path, const Flags& flags) {
  const Filter filter(flags.filter.value_or(""));
  CreateFolder(flags.baselines);
  RequireWritable(path);
  if (flags.filter && fs::exists(path)) {
    SaveCases(suite, path, flags.processes, filter);
  } else {
    if (!filter.text().empty()) suite.arguments.push_back("--benchmark_filter=" + filter.text());
    SaveWhole(suite, path, flags.processes);
  }
  std::cout << "Saved the baseline " << path.string() << '\n';
  return ExitCode::kPass;
}

}  // namespace

ExitCode SaveBaseline(const Flags& flags) {
  const Suite suite = Suite::Find(flags.next, flags.suite_arguments);
  return Save(suite, PathFor(suite, flags), flags);
}

ExitCode CheckBaseline(const Flags& flags) {
  const Policy policy = PolicyOf(flags);
  const CheckOptions options{GateOptionsOf(flags), flags.processes, flags.stored_only};
  RequireWritableOutputs(flags);
  const Suite suite = Suite::Find(flags.next, flags.suite_arguments);
  const fs::path path = PathFor(suite, flags);
  if (!fs::exists(path)) {
    const std::string absence = "this machine has no baseline at " + path.string();
    if (!flags.save_if_missing) {
      throw std::runtime_error(absence + ". Save one with `clgate baseline save`");
    }
    std::cerr << "Nothing to check: " << absence << ", so this run saves one.\n";
    return Save(suite, path, flags);
  }
  Verdict verdict = clgate::CheckBaseline(suite, path, policy, options);
  AdviseAfterBaselineCheck(verdict, flags);
  return Report(std::move(verdict), flags);
}

}  // namespace clgate::commands
