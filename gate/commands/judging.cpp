#include "gate/commands/judging.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <iostream>

#include "gate/outputs/outputs.hpp"
#include "gate/report/report.hpp"
#include "io/file.hpp"
#include "io/progress.hpp"

namespace clgate {

Policy PolicyOf(const Flags& flags, std::optional<ConfigText> base_config) {
  if (!flags.base_config.empty()) base_config = {ReadText(flags.base_config), flags.base_config};
  Policy policy;
  const std::filesystem::path path = ConfigPath(flags);
  if (!flags.config.empty() || std::filesystem::exists(path)) {
    policy = ParseConfig({ReadText(path), path}, base_config);
  }
  if (flags.threshold) policy.threshold = ParseShare(*flags.threshold, "--threshold");
  for (const std::string& text : flags.metrics) {
    const Metric metric = Metric::Parse(text);
    if (metric.name.empty()) throw UsageError("--metric needs the name of a counter");
    if (std::ranges::count(policy.metrics, metric.name, &Metric::name) == 0) {
      policy.metrics.push_back(metric);
    }
  }
  policy.filter = Filter(flags.filter.value_or(""));
  return policy;
}

std::filesystem::path ConfigPath(const Flags& flags) {
  return flags.config.empty() ? kConfigName : flags.config;
}

GateOptions GateOptionsOf(const Flags& flags) {
  return {ParseDuration(flags.budget, "--budget"), flags.allow_other_device, !flags.no_pin};
}

Environment EnvironmentOf(const std::vector<std::string>& settings) {
  Environment environment;
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw UsageError(fmt::format("'{}' is not a setting: write NAME=VALUE", setting));
    }
    environment[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return environment;
}

void RequireWritableOutputs(const Flags& flags) {
  for (const std::string& path : {flags.json, flags.markdown, flags.junit, flags.html}) {
    if (!path.empty()) RequireWritable(path);
  }
}

void WriteOutputs(const Verdict& verdict, const Flags& flags, const std::function<void()>& first) {
  // For a large suite, this takes as long as the terminal's table.
  std::future<std::string> json;
  if (!flags.json.empty()) json = std::async(std::launch::async, JsonText, std::cref(verdict));
  if (first) first();
  if (json.valid()) WriteFile(flags.json, json.get());
  if (!flags.markdown.empty()) WriteFile(flags.markdown, MarkdownText(verdict));
  if (!flags.junit.empty()) WriteFile(flags.junit, JunitText(verdict, flags.undecided == "warn"));
  if (!flags.html.empty()) WriteFile(flags.html, ReportHtml({verdict}));
}

ExitCode Report(Verdict verdict, const Flags& flags) {
  verdict.SortWorstFirst();
  WriteOutputs(verdict, flags, [&] {
    std::cout << TerminalText(verdict, IsTerminal(STDOUT_FILENO)) << std::flush;
  });
  if (verdict.Code() != ExitCode::kUndecided || flags.undecided != "warn") return verdict.Code();
  std::cerr << "warning: the verdict is undecided, and passes only by --undecided warn\n";
  return ExitCode::kPass;
}

}  // namespace clgate
