#include <iostream>
#include <nlohmann/json.hpp>

#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/outputs/tuning_outputs.hpp"
#include "gate/report/report.hpp"
#include "gate/tune/race.hpp"
#include "io/file.hpp"

namespace clgate::commands {

ExitCode Tune(CommandLine& line) {
  SuiteOption named;
  RaceOptions options;
  std::string json, html;
  named.Declare(line);
  line.AddTexts("--axis", "The values to race, as wg=32,64 or a macro's TILE=8,16; repeatable",
                options.axes);
  line.AddParsed("--threshold", "No configuration that is this much slower is named (default: 5%)",
                 options.threshold, ParsePercentage);
  line.Add("--filter", "Race only the cases that match this regex",
           [&](const std::string& text) { options.filter = Filter(text); });
  DeclareLiveOptions(line, options);
  line.AddText("--json", "Write the result as JSON", json);
  line.AddText("--html", "Write it as a page", html);
  line.ExplainExitCodes(
      "0 each size with several cases has a winner, 2 bad usage or input, 3 one has none, 4 the "
      "budget ended first.");
  line.Parse();
  for (const std::string& path : {json, html}) {
    if (!path.empty()) RequireWritable(path);
  }

  const Tuning tuning = RaceOnItsMachine(named.Find(Purpose::kBase, {}), options);
  (IsStream(json) ? std::cerr : std::cout) << TerminalText(tuning) << std::flush;
  if (!json.empty()) WriteFile(json, IndentedJson(ToJson(tuning)));
  if (!html.empty()) WriteFile(html, ReportHtml({.verdict = {}, .tunings = {tuning}}));
  return tuning.Code();
}

}  // namespace clgate::commands
