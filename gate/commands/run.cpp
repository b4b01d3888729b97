#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/measure/measurement.hpp"
#include "gate/outputs/outputs.hpp"
#include "io/file.hpp"

namespace clgate::commands {

ExitCode Run(CommandLine& line) {
  SuiteOption named;
  std::string out;
  std::optional<int> processes;
  PolicyOptions policy;
  named.Declare(line);
  policy.DeclareConfig(line, "Its figures are measured");
  line.AddText("--out!", "The Google Benchmark JSON file to write", out);
  DeclareProcesses(line, processes);
  line.Parse();

  RequireWritable(out);
  const Suite suite = named.Find(Purpose::kBase, policy);
  const Json document = ResultsOnItsMachine(suite, processes, out);
  const Results results = Results::FromJson(document, out);
  (IsStream(out) ? std::cerr : std::cout) << SummaryText(results) << std::flush;
  WriteResults(out, document);
  if (const std::string fault = results.Fault(); !fault.empty()) throw std::runtime_error(fault);
  return ExitCode::kPass;
}

}  // namespace clgate::commands
