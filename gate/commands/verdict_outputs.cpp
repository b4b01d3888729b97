#include "gate/commands/verdict_outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "gate/outputs/outputs.hpp"
#include "gate/report/report.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/progress.hpp"
#include "io/text.hpp"

namespace clgate {

void VerdictOutputs::Declare(CommandLine& line) {
  line.Add("--undecided", "fail, the default, or warn, which makes an undecided verdict exit 0",
           [this](const std::string& text) {
             if (text != "fail" && text != "warn")
               throw UsageError(fmt::format("--undecided: '{}' is neither fail nor warn", text));
             undecided_passes = text == "warn";
           });
  line.AddText("--json", "Write the verdict as JSON", json);
  line.AddText("--markdown", "Write it as Markdown, for a pull request", markdown);
  line.AddText("--junit", "Write it as JUnit XML", junit);
  line.AddText("--html", "Write it as a page", html);
}

void VerdictOutputs::RequireWritable() const {
  for (const std::string& path : {json, markdown, junit, html}) {
    if (!path.empty()) clgate::RequireWritable(path);
  }
}

void VerdictOutputs::Write(const Verdict& verdict) const {
  if (!json.empty()) WriteFile(json, JsonText(verdict));
  if (!markdown.empty()) WriteFile(markdown, MarkdownText(verdict));
  if (!junit.empty()) WriteFile(junit, JunitText(verdict, undecided_passes));
  if (!html.empty()) WriteFile(html, ReportHtml({verdict}));
}

Verdict VerdictOutputs::ExplainFailureOf(const std::vector<std::filesystem::path>& suites,
                                         const std::function<Verdict()>& judge, Shard shard) const {
  for (const std::string& path : {json, markdown, junit, html}) {
    for (const std::filesystem::path& suite : suites) {
      if (std::error_code absent; std::filesystem::equivalent(path, suite, absent))
        throw UsageError(path + " is the suite itself, and the verdict would replace it");
    }
  }
  RequireWritable();
  try {
    return judge();
  } catch (const UsageError& error) {
    // An earlier gate's files must not be taken for this one's.
    for (const std::string& path : {json, junit, html}) {
      if (!path.empty() && !IsStream(path)) std::filesystem::remove(path);
    }
    if (!markdown.empty()) WriteFile(markdown, MarkdownText(error));
    throw;
  } catch (const std::exception& error) {
    Findings failure{.base = {}, .next = {}, .shard = shard, .faults = {ValidUtf8(error.what())}};
    if (!DetailOf(error).empty())
      failure.notes.emplace_back("The terminal or the job's log says more.");
    Write(Verdict(std::move(failure)));
    throw;
  }
}

ExitCode VerdictOutputs::Publish(const Verdict& verdict) const {
  std::cout << TerminalText(verdict, IsTerminal(STDOUT_FILENO)) << std::flush;
  Write(verdict);
  if (!undecided_passes || !verdict->IsOnlyUndecidedInTime()) return verdict->Code();
  std::cerr << "warning: the verdict is undecided, and passes only by --undecided warn\n";
  return ExitCode::kPass;
}

}  // namespace clgate
