#include "gate/baselines/save.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "gate/baselines/baseline_file.hpp"
#include "gate/baselines/kept_suite.hpp"
#include "gate/outputs/outputs.hpp"
#include "gate/results/result_json.hpp"
#include "gate/suites/listing.hpp"
#include "gate/suites/measurement.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSavedConfig = "config";

void RequireSound(const Json& document) {
  const Results results = Results::FromJson(document, "the new results");
  std::cout << SummaryText(results);
  if (const std::string fault = results.Fault(); !fault.empty()) {
    throw std::runtime_error(fault + ", so no baseline was saved");
  }
  for (const CaseResult& result : results.cases()) {
    if (!result.needs_base || result.warning.empty()) continue;
    throw std::runtime_error(
        Printable(fmt::format("no baseline was saved, since no later check could pass {}: {}",
                              result.name, result.warning)));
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
  const Listing listing = Listing::Of(recorded);
  Json fresh = *listing.document;
  if (std::ranges::any_of(listing.cases.cases(),
                          [&](const CaseResult& listed) { return filter.Admits(listed.name); })) {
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

}  // namespace

void SaveBaseline(Suite suite, const fs::path& path, const SaveOptions& options) {
  const Json config =
      options.config ? ParseJson(options.config->text, options.config->source) : Json::object();
  const Filter filter = options.filter.value_or(Filter());
  CreateFolder(path.parent_path());
  RequireWritable(path);
  if (options.filter && fs::exists(path)) {
    SaveCases(suite, path, options.processes, config, filter);
  } else {
    if (!filter.text().empty()) suite.arguments.push_back("--benchmark_filter=" + filter.text());
    SaveWhole(suite, path, options.processes, config);
  }
  std::cout << "Saved the baseline " << path.string() << '\n';
}

std::optional<ConfigText> SavedConfig(const fs::path& path) {
  if (!fs::exists(path)) return std::nullopt;
  return {{JsonLine(ReadResultJson(path)["context"].value(kSavedConfig, Json::object())), path}};
}

}  // namespace clgate
