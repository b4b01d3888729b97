#include "gate/recording/totals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "gate/recording/variation.hpp"
#include "gate/results/results.hpp"
#include "io/file.hpp"
#include "protocol/case_name.hpp"
#include "protocol/counters.hpp"
#include "protocol/hash.hpp"
#include "protocol/result_format.hpp"
#include "store/upgrade.hpp"

namespace clgate {
namespace {

Json RowOf(const std::string& name, const Observation& total, size_t process) {
  Json row = UntimedRow(name, total);
  row.update(total.figures);
  row["process_index"] = process;
  return row;
}

// Nothing unless every case was measured.
std::vector<Observation> DeviceTimes(const Recording& recording, const Results& results) {
  std::optional<std::vector<double>> sums;
  for (const auto& [name, weight] : recording.Weights()) {
    const CaseResult* const result = results.Find(name);
    if (result == nullptr || !result->is_measured()) return {};
    const std::vector<double> times = result->Typicals(counters::kMedian);
    if (!sums) sums.emplace(times.size());
    if (times.size() != sums->size()) return {};
    for (size_t i = 0; i < times.size(); ++i) (*sums)[i] += weight * times[i];
  }
  std::vector<Observation> totals;
  for (const double sum : sums.value_or(std::vector<double>())) {
    totals.push_back({{.checked = true, .timed_by = "kernels"},
                      {{counters::kMedian, sum}, {counters::kMean, sum}}});
  }
  return totals;
}

// A replay passes its check whatever the program computed, so stored figures need its output too.
// And random inputs are no other work.
void DescribeCases(const Recording& recording, Json& rows) {
  std::map<std::string, Json> facts;
  for (const UseRecord& use : recording.uses) {
    for (const LaunchRecord& sample : use.samples) {
      if (!sample.not_replayable_reason.empty()) continue;
      std::string work = CaseNameOf(use, sample);
      std::string output;
      for (const MemoryRecord& memory : sample.memories) {
        if (!memory.is_written()) continue;
        work += fmt::format(" {}", memory.bytes);
        // Baselines hold this hash, so it stays that of the first release's names.
        if (!memory.after.empty())
          output += FirstBlobName(
                        ReadFile(recording.PathOf(recorder::kDataFolder + ('/' + memory.after)))) +
                    ".bin";
      }
      facts[CaseNameOf(use, sample)] = {{"fingerprint", HashText(work)},
                                        {"recorded_output", HashText(output)},
                                        {counters::kWeight, sample.weight}};
    }
  }
  for (Json& row : rows) {
    const auto found = facts.find(PlainName(RunNameOf(row)));
    if (found == facts.end() || !row.contains("fingerprint")) continue;
    row.erase("work");
    row.update(found->second);
  }
}

}  // namespace

std::string HashOfDownloads(const Recording& recording) {
  const flow::Flow flow = OpenFlow(recording, recording.flows);
  std::set<std::string> digests;
  for (size_t i = 0; i < flow.size(); ++i) {
    const flow::Step step = flow[i];
    if (step.is_download() && !step.digest.empty()) digests.emplace(step.digest);
    if (step.kind == flow::Step::Kind::kFill) digests.insert(std::to_string(step.box().bytes()));
  }
  return HashText(fmt::format("{}", fmt::join(digests, "")));
}

std::map<std::string, Observation> CountsOf(const Recording& recording) {
  std::map<std::string, Observation> counts;
  for (size_t i = 0; i <= recorder::kPeakMemory; ++i) {
    const uint64_t first = recording.counts.at(i);
    const uint64_t second = recording.second_counts.at(i);
    Observation& count = counts[fmt::format("{}{}", kTotalPrefix, kCountNames.at(i))];
    count.checked = true;
    count.figures[i == recorder::kBuilds ? counters::kTotalCount : counters::kTotalBytes] =
        static_cast<double>(first);
    if (first != second) count.figures[counters::kSecondRun] = static_cast<double>(second);
    if (i != recorder::kPeakMemory || !AllocatesInSeveralThreads(recording)) continue;
    const auto [low, high] = std::minmax(recording.counts[recorder::kThreadPeaks],
                                         recording.second_counts[recorder::kThreadPeaks]);
    count.figures[counters::kThreadPeaks] = static_cast<double>(high + (high - low));
  }
  return counts;
}

void NoteCoverage(const Recording& recording, Setup& setup) {
  setup.coverage = recording.Coverage();
  setup.uncovered = recording.Uncovered();
}

void AddTotals(const StoredRecording& stored, Json& document) {
  const Recording& recording = stored.recording;
  const Results results = Results::FromJson(document, "the new results");
  const Selection selection = results.selections().at(0);
  Json& rows = document["benchmarks"];
  if (!stored.is_edited) DescribeCases(recording, rows);
  const std::vector<Observation> times = DeviceTimes(recording, results);
  for (size_t process = 0; process < times.size(); ++process)
    rows.push_back(RowOf(kDeviceTime, times[process], process));
  for (const auto& [name, count] : CountsOf(recording)) {
    if (selection.Admits(name)) rows.push_back(RowOf(name, count, 0));
  }
  document["context"].update({{"coverage", recording.Coverage()},
                              {"uncovered", recording.Uncovered()},
                              {"program_arguments", recording.arguments}});
  if (!recording.flows.empty()) document["context"]["result_hash"] = HashOfDownloads(recording);
}

}  // namespace clgate
