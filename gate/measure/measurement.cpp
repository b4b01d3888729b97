#include "gate/measure/measurement.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iostream>

#include "gate/git/repository.hpp"
#include "gate/recording/record.hpp"
#include "gate/recording/totals.hpp"
#include "gate/suites/device_lock.hpp"
#include "gate/suites/listing.hpp"
#include "gate/suites/supervisor.hpp"
#include "gate/timing/timed_run.hpp"
#include "io/arguments.hpp"
#include "io/file.hpp"
#include "protocol/result_format.hpp"

namespace clgate {
namespace {

constexpr int kUsualProcesses = 5;
// Two of the driver's threads can share a CPU for a whole process, so five can miss a doubling.
constexpr int kProcessesOnCpu = 10;

// Such a program may run many repetitions before it reports a case.
constexpr Seconds kForeignCaseTimeout = std::chrono::minutes(30);

// Processes differ far more than a longer run of one would settle, so this is a seventh of a
// suite's own default.
constexpr const char* kShortSampling = "--benchmark_min_time=0.015";

// A failed case is not run again: it may have taken its whole time-out.
void DropFailed(const Json& rows, std::vector<std::string>& names) {
  for (const Json& row : rows) {
    if (row.contains("error_message")) std::erase(names, RunNameOf(row));
  }
}

// One run of the program, as a row for each of its times and figures.
Json TimedRows(const Suite& program, const Selection& selection) {
  std::map<std::string, std::vector<Metric>> cases = TimedCasesOf(program);
  std::erase_if(cases, [&](const auto& entry) { return !selection.Admits(entry.first); });
  Json rows = Json::array();
  if (cases.empty()) return rows;
  const TimedRun run = RunTimed(program);
  for (const auto& [name, metrics] : cases) {
    const Observation seen = ObservationOf(run, name, metrics);
    rows.emplace_back(UntimedRow(name, seen)).update(seen.figures);
  }
  return rows;
}

// `log`, if there is one, is started once the destination is known to have room.
Json MeasureWith(std::optional<FileLog>* log, const Suite& suite,
                 std::optional<int> wanted_processes, const Filter& filter,
                 const std::filesystem::path& destination) {
  Suite narrowed = suite;
  Listing listing = Listing::Of(suite);
  const std::optional<StoredRecording> recording = IndexOf(suite);  // whose total needs every case
  if (!filter.text().empty() && !recording) {
    narrowed.arguments.insert(narrowed.arguments.begin(), listing.FilterArgument(filter));
    listing = Listing::Of(narrowed);
  }

  const int processes =
      wanted_processes.value_or(listing.setup().is_cpu() ? kProcessesOnCpu : kUsualProcesses);
  std::vector<std::string> names;
  for (const CaseResult& listed : listing.cases.cases()) names.push_back(listed.run_name);
  if (!destination.empty()) {
    RequireWritable(destination, names.size() * static_cast<size_t>(processes) * kBytesPerRow);
  }
  const DeviceLock lock({listing.setup()});
  const std::optional<Commit> commit = FindCommit("HEAD");
  const bool is_dirty = commit && HasUncommittedEdits();
  const TemporaryFolder folder;
  narrowed.start.program_folder = folder.path();
  listing.ShareFindings(narrowed);
  if (log != nullptr) log->emplace(narrowed);
  Supervisor::Options options;
  if (!listing.is_worker) options.case_timeout = kForeignCaseTimeout;
  const bool has_own_sampling = !suite.Variable("BENCHMARK_MIN_TIME").empty() ||
                                listing.cases.selections().at(0).preset == "smoke";
  if (listing.setup().is_of_clgate_suite() && suite.samples_briefly && !has_own_sampling)
    options.default_flags = {kShortSampling};
  Supervisor supervisor(narrowed, options);
  Json rows = Json::array();
  const size_t listed = listing.cases.cases().size();
  const auto start = std::chrono::steady_clock::now();
  const Suite* const program = ProgramBehind(suite);
  const bool has_launches = !recording || listed > 0;
  Selection wanted = listing.cases.selections().at(0);
  if (!filter.text().empty()) wanted.filter = filter;
  for (int index = 0; index < processes && (index == 0 || !names.empty() || !has_launches);
       ++index) {
    const Seconds spent = std::chrono::steady_clock::now() - start;
    const std::string eta =
        fmt::format(", ETA {:.0f} s", std::ceil(spent.count() / index * (processes - index)));
    std::cerr << fmt::format("Process {} of {}{}\n", index + 1, processes, index > 0 ? eta : "");
    narrowed.start.earlier_processes = static_cast<size_t>(index);
    narrowed.start.later_processes = static_cast<size_t>(processes - index - 1);
    Json more = has_launches
                    ? supervisor.Run(names, /*are_all=*/names.size() == listed).value_or(Json())
                    : Json();
    DropFailed(more, names);
    for (Json& row : program != nullptr ? TimedRows(*program, wanted) : Json())
      more.push_back(std::move(row));
    for (Json& row : more) {
      row["process_index"] = index;
      rows.push_back(std::move(row));
    }
  }
  Json joined = {{"context", has_launches ? supervisor.context() : listing.document->at("context")},
                 {"benchmarks", std::move(rows)}};
  if (commit && !joined["context"].contains("commit")) {
    joined["context"].update({{"commit", commit->id}, {"dirty", is_dirty}});
  }
  if (!listing.setup().is_of_clgate_suite())
    joined["context"].update(listing.document->at("context"));
  if (!options.default_flags.empty()) joined["context"][kBriefSampling] = true;
  joined["context"]["arguments"] =
      WithoutFlags(suite.arguments, {"--benchmark_out", "--benchmark_out_format"});
  if (!suite.workloads.empty() && !suite.replayed) joined["context"]["workloads"] = suite.workloads;
  if (recording) AddTotals(*recording, joined);
  return joined;
}

}  // namespace

Json Measure(const Suite& suite, std::optional<int> wanted_processes, const Filter& filter,
             const std::filesystem::path& destination) {
  return MeasureWith(nullptr, suite, wanted_processes, filter, destination);
}

LoggedMeasurement MeasureAndLog(const Suite& suite, std::optional<int> wanted_processes,
                                const Filter& filter, const std::filesystem::path& destination) {
  std::optional<FileLog> log;
  Json document = MeasureWith(&log, suite, wanted_processes, filter, destination);
  const LoadedFiles loaded =
      log.value().Read(Setup::FromContext(document["context"]).driver_library);
  document["context"]["libraries"] = loaded.LibraryHashes();
  return {std::move(document), loaded};
}

void WriteResults(const std::filesystem::path& file, const Json& document) {
  StoreFile(file, ResultText(document.at("context"), document.at("benchmarks")));
}

}  // namespace clgate
