#include "gate/recording/record.hpp"

#include <fmt/format.h>

#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "io/text.hpp"
#include "protocol/result_format.hpp"

namespace clgate::commands {
namespace {

// A use's cases share its time inside the program, so that is shown beside the first.
std::string LaunchTable(const Recording& recording) {
  double whole = 0;
  for (const UseRecord& use : recording.uses) whole += use.device_ns;
  const auto line = [](auto... cells) {
    return fmt::format("{:>7}{:>10}{:>12}{:>10}  {}\n", cells...);
  };
  std::multimap<double, std::string, std::greater<>> by_time;
  for (const UseRecord& use : recording.uses) {
    for (const LaunchRecord& sample : use.samples) {
      if (!sample.not_replayable_reason.empty()) continue;
      const bool is_first = sample.ordinal == 0;
      const double mean = use.device_ns / static_cast<double>(use.launches);
      by_time.emplace(
          use.device_ns,
          line(is_first ? fmt::format("{:.1f}%", 100 * use.device_ns / whole) : "",
               fmt::format("{:.0f}", sample.weight), is_first ? FormatNanoseconds(mean) : "",
               FormatNanoseconds(sample.replayed_ns), Printable(CaseNameOf(use, sample))));
    }
  }
  std::string table = line("share", "launches", "in program", "replayed", "case");
  for (const auto& [time, text] : by_time) table += text;
  return table;
}

}  // namespace

ExitCode Record(CommandLine& line) {
  Suite program;
  std::filesystem::path out;
  RecordFlags flags{.is_asked = true, .options = {.shares_streams = true}};
  line.ExplainExitCodes(
      "0 recorded, 2 bad usage or over the limit, 3 the program failed or has nothing to replay.");
  line.AddText("PROGRAM!", "Any program that uses OpenCL", program.program);
  line.AddText("--out!", "The folder to write: a new one, or an earlier recording", out);
  flags.DeclareLimits(line);
  std::string required_device;
  DeclareRequiredDevice(line, required_device);
  program.arguments = line.TakeSuiteArguments();
  line.Parse();

  program.record = flags.options;
  program = program.Found();
  RequireReplaceable(out);
  CreateFolder(out);
  RequireWritable(out / kRecordingIndex);
  const Suite replay = Recorded(program);
  const Recording recording = IndexOf(replay).value().recording;
  ReplaceRecording(recording, out);

  const uint64_t launches = recording.counts[recorder::kLaunches];
  // The standard output is the program's.
  std::cerr << '\n' << LaunchTable(recording);
  for (const std::string& gap : recording.Uncovered())
    std::cerr << Wrapped(Printable("Not covered: " + gap));
  std::cerr << Wrapped(Printable(fmt::format(
      "Recorded {} of {} on {} in {}. They cover {:.1f}% of the kernels' time, and hold "
      "the program's data.",
      Counted(recording.Weights().size(), "case"),
      launches == 1 ? "1 launch" : fmt::format("{} launches", launches), recording.Device(),
      out.string(), 100 * recording.Coverage())));
  return ExitCode::kPass;
}

}  // namespace clgate::commands
