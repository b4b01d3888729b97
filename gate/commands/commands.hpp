#pragma once

#include "gate/commands/command_line.hpp"
#include "protocol/exit_code.hpp"

// Each declares its own options on `line`, parses it, and runs.
namespace clgate::commands {

ExitCode Record(CommandLine& line);
ExitCode Run(CommandLine& line);
ExitCode Compare(CommandLine& line);
ExitCode Gate(CommandLine& line);
ExitCode Accept(CommandLine& line);
ExitCode Merge(CommandLine& line);
ExitCode Calibrate(CommandLine& line);
ExitCode Tune(CommandLine& line);
ExitCode Bisect(CommandLine& line);
ExitCode SaveBaseline(CommandLine& line);
ExitCode CheckBaseline(CommandLine& line);
ExitCode Check(CommandLine& line);
ExitCode RecordHistory(CommandLine& line);
ExitCode AddToHistory(CommandLine& line);
ExitCode ImportHistory(CommandLine& line);
ExitCode ListSteps(CommandLine& line);
ExitCode WriteReport(CommandLine& line);
ExitCode Agent(CommandLine& line);

}  // namespace clgate::commands
