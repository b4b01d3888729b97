#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "gate/commands/commands.hpp"
#include "gate/suites/interrupt.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

struct Command : CommandName {
  ExitCode (*run)(CommandLine&);
};

std::vector<Command> AllCommands() {
  namespace c = commands;
  constexpr const char* kEveryday = "Everyday commands";
  constexpr const char* kClosely = "Looking closer";
  constexpr const char* kFiles = "Result files";
  constexpr const char* kHistory = "The history";
  return {
      {{kEveryday, "gate", "Judge two suites live, in turns"}, c::Gate},
      {{kEveryday, "accept", "Write what a verdict's deliberate change needs into clgate.json"},
       c::Accept},
      {{kEveryday, "record",
        "Run any OpenCL program, and write workload files that replay its launches"},
       c::Record},
      {{kEveryday, "baseline save", "Measure, and store this machine's figures and the suite"},
       c::SaveBaseline},
      {{kEveryday, "baseline check", "Judge a suite against this machine's baseline"},
       c::CheckBaseline},
      {{kEveryday, "report", "Draw results and their history on one page"}, c::WriteReport},
      {{kClosely, "bisect", "Find the commit that slowed a case"}, c::Bisect},
      {{kClosely, "tune", "Race the configurations of each size, and name the fastest"}, c::Tune},
      {{kClosely, "calibrate", "Gate a suite against itself, to learn this machine's noise"},
       c::Calibrate},
      {{kFiles, "run", "Measure a suite in fresh processes"}, c::Run},
      {{kFiles, "compare", "Judge stored results"}, c::Compare},
      {{kFiles, "merge", "Make one verdict from those of shards"}, c::Merge},
      {{kHistory, "check", "Check the baseline, add a run to the history, and draw the report"},
       c::Check},
      {{kHistory, "history record", "Measure a suite, and store that run"}, c::RecordHistory},
      {{kHistory, "history add", "Store runs"}, c::AddToHistory},
      {{kHistory, "history import", "Store the runs of github-action-benchmark"}, c::ImportHistory},
      {{kHistory, "history steps", "List lasting changes"}, c::ListSteps},
      {{"Started by clgate itself", "agent", "Serve a clgate that has come here by --on"},
       c::Agent}};
}

ExitCode RunCommand(const Invocation& invocation) {
  const std::vector<Command> commands = AllCommands();
  try {
    for (const Command& command : commands) {
      const std::vector<std::string_view> name = Split(command.name, ' ');
      if (invocation.words.size() > name.size() &&
          std::equal(name.begin(), name.end(), invocation.words.begin() + 1)) {
        CommandLine line(command.name, command.purpose, invocation);
        return command.run(line);
      }
    }
    AnswerWithoutCommand({commands.begin(), commands.end()}, invocation);
  } catch (const HelpShown&) {
  }
  return ExitCode::kPass;
}

}  // namespace
}  // namespace clgate

int main(int argc, char** argv) {
  // Otherwise the first file that clgate opens would become a closed standard input.
  if (fcntl(STDIN_FILENO, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  const clgate::Invocation invocation{{argv, dashes}, {dashes == end ? end : dashes + 1, end}};
  return clgate::RunInterruptibly(
      [&] { return clgate::RunProgram("clgate", [&] { return clgate::RunCommand(invocation); }); });
}
