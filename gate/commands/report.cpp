#include "gate/report/report.hpp"

#include <algorithm>
#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/commands/report.hpp"
#include "gate/judge/merge.hpp"
#include "gate/outputs/outputs.hpp"
#include "gate/outputs/tuning_outputs.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace clgate::commands {
namespace {

// Without parsing, since a result file need not be strict JSON.
bool HasKeys(const std::string& path, std::initializer_list<std::string> keys) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  const std::string text = ReadText(path);
  return std::ranges::all_of(keys, [&](const std::string& key) {
    return text.find('"' + key + '"') != std::string::npos;
  });
}

}  // namespace

ExitCode WriteReport(CommandLine& line) {
  std::vector<std::string> files;
  std::string out, csv;
  HistoryOptions history;
  PolicyOptions policy_options;
  line.AddTexts("RESULT", "Result files, and what a gate or tune wrote with --json", files);
  line.AddText("--out!", "The HTML file to write", out);
  line.AddText("--csv", "Also write every run's figures as CSV", csv);
  history.Declare(line, "The machine of the results and verdicts (default: device and CPU)");
  policy_options.DeclareForHistory(line);
  line.Parse();

  DrawReport({files, {}, out, csv}, history, policy_options.Load());
  return ExitCode::kPass;
}

void DrawReport(const ReportRequest& request, const HistoryOptions& history, const Policy& policy) {
  auto [files, verdicts, out, csv] = request;
  RequireWritable(out);
  if (!csv.empty()) RequireWritable(csv);
  ReportContent content;
  std::vector<HistoryRun> given;
  for (const std::string& file : files) {
    if (HasKeys(file, {"sizes", "best", "setup"})) {
      content.tunings.push_back(ReadTuning(file));
      continue;
    }
    if (HasKeys(file, {"geomean_change", "verdict"})) {
      verdicts.push_back(ReadVerdict(file));
      continue;
    }
    HistoryRun& run = given.emplace_back(history.RunOf(Results::Read(file)));
    if (run.date == Date())
      run.date = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  }
  if (!verdicts.empty())
    content.verdict = verdicts.size() == 1 ? verdicts.front() : MergeShards(verdicts);
  content.machine = history.machine;
  content.machines = LoadHistory(history.folder, given, policy.renames);
  for (const Machine& machine : content.machines)
    content.changes.push_back(FindChanges(machine, policy));
  if (content.machines.empty() && content.tunings.empty())
    std::cerr << "warning: there is no run in " << history.folder << '\n';
  const auto is_named = [&](const Machine& machine) {
    return machine.name.starts_with(*history.machine);
  };
  if (history.machine && std::ranges::none_of(content.machines, is_named))
    std::cerr << Printable("warning: the history has no machine " + *history.machine) << '\n';
  WriteFile(out, ReportHtml(content));
  if (!csv.empty()) WriteFile(csv, HistoryCsv(content.machines));
  std::cerr << "Wrote the report " << out << '\n';
}

}  // namespace clgate::commands
