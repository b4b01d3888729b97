#include "gate/timing/timed_run.hpp"

#include <algorithm>
#include <cmath>

#include "gate/recording/process_folder.hpp"
#include "gate/timing/busy_time.hpp"
#include "io/file.hpp"
#include "protocol/case_name.hpp"

namespace clgate {

TimedRun RunTimed(const Suite& program, std::optional<Seconds> pause) {
  const TemporaryFolder folder;
  const ProgramRun ran = RunWithRecorder(
      program, folder.path(), pause ? recorder::Mode::kHindered : recorder::Mode::kTimed, pause);
  const int64_t start = ran.start.time_since_epoch().count();
  const int64_t end = ran.end.time_since_epoch().count();
  TimedRun run{.wall_ns = static_cast<double>(end - start)};
  std::vector<Activity> spans;
  double span_ns = 0, build_ns = 0;
  for (const std::filesystem::path& process : ProcessFolders(folder.path())) {
    const std::unique_ptr<recorder::Ledger> ledger = ReadLedger(process);
    const recorder::Stamps& stamps = ledger->stamps;
    run.builds += ledger->counts[recorder::kBuilds];
    if (stamps.first_command == 0) continue;
    // Launches that the program is not seen to wait for may last until it ends.
    const bool is_awaited = stamps.last_end > stamps.first_command &&
                            stamps.items_at_end == stamps.amounts[recorder::kWorkItems];
    spans.push_back({.start_ns = static_cast<double>(stamps.first_command - start),
                     .end_ns = static_cast<double>((is_awaited ? stamps.last_end : end) - start)});
    span_ns += spans.back().end_ns - spans.back().start_ns;
    build_ns += static_cast<double>(stamps.build_ns);
    std::ranges::transform(run.amounts, stamps.amounts, run.amounts.begin(), std::plus<>());
  }
  std::ranges::sort(spans, {}, &Activity::start_ns);
  run.work_ns =
      BusyTime(spans, [](const Activity&) { return true; }).total_ns() * (1 - build_ns / span_ns);
  // Commands that the recorder cannot see, or builds beside all the work, leave only the whole run.
  if (!(run.work_ns > 0)) run.work_ns = run.wall_ns;

  for (const PrintedFigure& figure : program.record.value().figures) {
    for (const PrivateText& stream : ran.output) {
      if (const std::optional<double> number = figure.FindIn(stream.ForTerminal()))
        run.printed.try_emplace(figure.CaseName(), *number);
    }
  }
  return run;
}

std::map<std::string, std::vector<Metric>> TimedCasesOf(const Suite& program) {
  const std::vector time = {Metric::Named(counters::kProgram)};
  std::map<std::string, std::vector<Metric>> cases = {{kWorkTime, time}, {kWallTime, time}};
  for (const PrintedFigure& figure : program.record.value().figures)
    cases[figure.CaseName()] = figure.Metrics();
  return cases;
}

Observation ObservationOf(const TimedRun& run, const std::string& name,
                          const std::vector<Metric>& metrics) {
  Observation seen{{.checked = true}};
  if (!metrics.at(0).is_printed()) {
    const uint64_t items = run.amounts[recorder::kWorkItems];
    seen.figures = {{counters::kProgram, name == kWorkTime ? run.work_ns : run.wall_ns},
                    {counters::kWall, run.wall_ns},
                    {counters::kWorkItems,
                     static_cast<double>(items > 0 ? items : run.amounts[recorder::kTransferred])}};
    return seen;
  }
  const auto printed = run.printed.find(name);
  if (printed == run.printed.end())
    return {CaseFacts::Failed({.detail = "the program printed no line that its regex matches"})};
  if (!std::isfinite(printed->second))
    return {CaseFacts::Failed({.detail = "what its regex captures is no number such as 12.5 or "
                                         "1e6. Put the number alone in the first group"})};
  for (const Metric& metric : metrics) seen.figures[metric.name] = printed->second;
  return seen;
}

}  // namespace clgate
