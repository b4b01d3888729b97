#include "gate/history/history.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

#include "gate/history/run_file.hpp"
#include "protocol/case_name.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

using Renames = std::set<std::pair<std::string, std::string>>;  // family, was

// Takes runs in any order, and keeps only their figures, so that memory stays small.
class MachineBuilder {
 public:
  void Add(const HistoryRun& run, bool is_given) {
    // Two branches may have stored the same run.
    if (!filings_.emplace(run.id, run.commit, run.date).second && !run.id.empty()) return;
    const size_t index = machine_.runs.size();
    machine_.name = run.machine;
    machine_.runs.push_back({run, is_given});
    runs_by_id_.emplace(run.id, index);
    for (const Reading& reading : run.readings) {
      if (!reading.value && reading.failure.empty()) continue;
      Series& series = Note(reading, index);
      if (!series.points.empty() && series.points.back().run == index) continue;
      if (series.kernels.empty() || series.kernels.back() != reading.kernels)
        series.kernels.push_back(reading.kernels);
      series.points.push_back({index, reading.value.value_or(0), reading.low, reading.high,
                               reading.work.empty() ? 0 : Hash(reading.work), !reading.value,
                               static_cast<uint32_t>(series.kernels.size() - 1)});
    }
  }

  // A given result keeps the commit and date under which it is stored.
  void Give(const HistoryRun& run) {
    if (!runs_by_id_.contains(run.id)) return Add(run, /*is_given=*/true);
    const size_t index = runs_by_id_.at(run.id);
    machine_.runs[index].is_given = true;
    for (const Reading& reading : run.readings) {
      if (reading.value || !reading.failure.empty()) Note(reading, index);
    }
  }

  Machine Finish(const Renames& renames) {
    SortRuns();
    for (Series& series : machine_.series) {
      while (InheritPast(series, renames)) {
      }
    }
    std::erase_if(machine_.series, [](const Series& series) { return series.points.empty(); });
    return std::move(machine_);
  }

 private:
  std::pair<bool, std::tuple<Date, uint64_t, Date>> Rank(size_t run) const {
    return {machine_.runs[run].is_given, machine_.runs[run].Place()};
  }

  static std::string Key(const std::string& name, const std::string& unit) {
    return FullIdentity(name) + '\n' + unit;
  }

  // Finds or starts the reading's series, and keeps its latest reading up to date.
  Series& Note(const Reading& reading, size_t run) {
    const auto [place, is_new] =
        by_identity_.try_emplace(Key(reading.name, reading.unit), machine_.series.size());
    if (is_new) machine_.series.push_back({{}, reading, run});
    Series& series = machine_.series[place->second];
    if (Rank(run) >= Rank(series.latest_run)) {
      series.latest = reading;
      series.latest_run = run;
    }
    return series;
  }

  void SortRuns() {
    std::vector<size_t> order(machine_.runs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t run) { return machine_.runs[run].Place(); });
    std::vector<size_t> places(order.size());
    std::vector<MachineRun> sorted;
    for (const size_t run : order) {
      places[run] = sorted.size();
      sorted.push_back(std::move(machine_.runs[run]));
    }
    machine_.runs = std::move(sorted);
    for (Series& series : machine_.series) {
      for (Point& point : series.points) point.run = places[point.run];
      std::ranges::sort(series.points, {}, &Point::run);
      series.latest_run = places[series.latest_run];
    }
  }

  // Only the runs from before the new name, since the old one may have been used again since.
  bool InheritPast(Series& series, const Renames& renames) {
    if (series.points.empty()) return false;
    const std::string name =
        series.former_names.empty() ? series.latest.name : series.former_names.back();
    for (const auto& [family, was] : renames) {
      if (FamilyOf(name) != family) continue;
      const std::string former = was + name.substr(family.size());
      const auto place = by_identity_.find(Key(former, series.latest.unit));
      if (place == by_identity_.end()) continue;
      Series& old = machine_.series[place->second];
      const auto end =
          std::ranges::lower_bound(old.points, series.points.front().run, {}, &Point::run);
      if (end == old.points.begin()) continue;
      for (Point& point : std::span(old.points.begin(), end))
        point.kernels += static_cast<uint32_t>(series.kernels.size());
      std::ranges::copy(old.kernels, std::back_inserter(series.kernels));
      series.points.insert(series.points.begin(), old.points.begin(), end);
      old.points.erase(old.points.begin(), end);
      series.former_names.push_back(former);
      std::ranges::move(std::exchange(old.former_names, {}),
                        std::back_inserter(series.former_names));
      return true;
    }
    return false;
  }

  Machine machine_;
  std::set<std::tuple<std::string, std::string, Date>> filings_;
  std::map<std::string, size_t> runs_by_id_;
  std::unordered_map<std::string, size_t> by_identity_;
};

}  // namespace

std::vector<Machine> LoadHistory(const std::filesystem::path& folder,
                                 const std::vector<HistoryRun>& given,
                                 const std::vector<Policy::Rename>& renames) {
  Renames all_renames;
  for (const auto& [family, was] : renames) all_renames.emplace(family, was);
  std::map<std::string, MachineBuilder> builders;
  for (const std::filesystem::path& file : RunFilesIn(folder)) {
    const HistoryRun run = ReadRun(file);
    for (const auto& [family, was] : run.renames) all_renames.emplace(family, was);
    builders[run.machine].Add(run, /*is_given=*/false);
  }
  for (const HistoryRun& run : given) builders[run.machine].Give(run);
  std::vector<Machine> machines;
  machines.reserve(builders.size());
  for (auto& [name, builder] : builders) machines.push_back(builder.Finish(all_renames));
  return machines;
}

}  // namespace clgate
