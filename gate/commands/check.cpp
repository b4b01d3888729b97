#include <iostream>

#include "gate/commands/baseline.hpp"
#include "gate/commands/commands.hpp"
#include "gate/commands/filing.hpp"
#include "gate/commands/report.hpp"
#include "io/error.hpp"

namespace clgate::commands {
namespace {

// A file that cannot be written or read spoils a pass, and hides no other verdict.
void AfterVerdict(ExitCode& code, const char* loss, const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    if (code == ExitCode::kPass && dynamic_cast<const UsageError*>(&error) != nullptr)
      code = ExitCode::kUsage;
    std::cerr << "warning: " << loss << ": " << TerminalText(error) << '\n';
  }
}

}  // namespace

ExitCode Check(CommandLine& line) {
  const TemporaryFolder scratch;
  BaselineCheckCommand baseline;
  HistoryMeasurement measurement{scratch.path()};
  HistoryOptions history;
  std::filesystem::path report_folder = "build/report";
  baseline.Declare(line, MachineOptions::Count::kOne);
  history.Declare(line);
  measurement.Declare(line);
  line.AddText("--report", "The folder for index.html and history.csv (default: build/report)",
               report_folder);
  line.Parse();

  history.machine = baseline.machine;
  const FilingOptions filing{history, baseline.policy};
  measurement.RequireWritable(filing);
  ReportRequest report{{}, {}, report_folder / "index.html", report_folder / "history.csv"};
  ExitCode code = ExitCode::kBroken;
  try {
    const BaselineCheckCommand::Result result = baseline.Run(line.invocation());
    code = result.code;
    report.verdicts = {result.verdict};
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    std::cerr << "clgate: " << TerminalText(error) << '\n';
  }

  // A live check's figures depend on the turns, so the history gets a measurement of its own.
  std::cerr << "Measuring for the history\n";
  AfterVerdict(code, "the history has no new run", [&] {
    const std::string fault = measurement.Record(
        baseline.found
            ? *baseline.found
            : baseline.suite.BuildAndFind(baseline.build.both, Purpose::kNewSide, baseline.policy),
        baseline.policy.filter, filing);
    report.files = {measurement.folder};
    if (!fault.empty()) std::cerr << "warning: in the history's run, " << fault << '\n';
  });
  AfterVerdict(code, "there is no new report", [&] {
    CreateFolder(report_folder);
    PolicyOptions config_alone;
    config_alone.config = baseline.policy.config;
    DrawReport(report, history, config_alone.Load());
  });
  return code;
}

}  // namespace clgate::commands
