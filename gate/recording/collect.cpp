#include "gate/recording/collect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <memory>
#include <utility>

#include "gate/recording/process_folder.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/quantity.hpp"
#include "io/sparse_file.hpp"
#include "recorder/records_json.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

// Of one use, when several processes have each brought their own.
constexpr size_t kMostSamples = 16;

[[noreturn]] void RefuseSize(uint64_t most_bytes) {
  throw UsageError(fmt::format(
      "the recording is over its limit of {}. Give the program less data, or raise --record-limit",
      FormatBytes(static_cast<double>(most_bytes))));
}

std::string ProgramOf(const UseRecord& use) {
  return use.samples.empty() ? "" : use.samples.front().program.id;
}

// Makes a process's flow a data file.
std::string TakeFlow(const recorder::FlowTail& tail, const fs::path& folder) {
  const fs::path path = CompleteFlow(tail, folder);
  std::string name = BlobName(MappedFile(path).bytes()) + ".bin";
  CreateFolder(folder / recorder::kDataFolder);
  fs::rename(path, folder / recorder::kDataFolder / name);
  return name;
}

void AddProcess(const fs::path& folder, Recording& recording) {
  const std::unique_ptr<recorder::Ledger> copy = ReadLedger(folder);
  const recorder::Ledger& ledger = *copy;
  // A process that only lists the devices has no part in the recording.
  if (std::ranges::all_of(ledger.counts, std::logical_not<>())) return;
  recording.blobs.folders.push_back(folder);
  recording.flows.push_back({TakeFlow(ledger.flow, folder)});
  if (ledger.device[0] != '\0') recording.last_device = ledger.device.data();
  recording.is_flow_cut |= ledger.flow.is_cut;
  recording.failed_builds += ledger.failed_builds;

  for (size_t i = 0; i < ledger.counts.size(); ++i) recording.counts.at(i) += ledger.counts.at(i);
  for (size_t i = 0; i < ledger.tallies.size(); ++i) {
    const recorder::Tally& tally = ledger.tallies.at(i);
    if (tally.launches == 0) continue;
    UseRecord use{.kernel = "(kernels past the first 4095 uses)"};
    if (i + 1 < ledger.tallies.size())
      use = nlohmann::json::parse(ReadFile(folder / recorder::kUsesFolder / std::to_string(i)));
    use.tallies = {{recording.flows.size() - 1, i}};
    use.launches = tally.launches;
    use.calls = tally.calls;
    use.device_ns = static_cast<double>(tally.device_ns);
    use.is_unordered = tally.has_several_threads;
    // The driver may have refused a launch while another thread's took the next ordinal.
    std::ranges::sort(use.samples, {}, &LaunchRecord::ordinal);
    const auto is_repeated = [](const LaunchRecord& a, const LaunchRecord& b) {
      return a.ordinal == b.ordinal;
    };
    use.samples.erase(std::unique(use.samples.begin(), use.samples.end(), is_repeated),
                      use.samples.end());
    if (!use.samples.empty()) use.samples.front().ordinal = 0;
    recording.uses.push_back(std::move(use));
  }
}

// The processes' launches follow one another, as if one process had made them all.
void JoinProcesses(std::vector<UseRecord>& uses) {
  std::vector<UseRecord> joined;
  std::map<std::tuple<std::string, std::string, uint64_t, std::string>, size_t> places;
  for (UseRecord& use : uses) {
    const auto [place, is_new] =
        places.try_emplace({use.kernel, ProgramOf(use), use.size_class, use.device}, joined.size());
    if (is_new) {
      joined.push_back(std::move(use));
      continue;
    }
    UseRecord& whole = joined[place->second];
    for (LaunchRecord& sample : use.samples)
      whole.samples.emplace_back(std::move(sample)).ordinal += whole.launches;
    whole.launches += use.launches;
    whole.calls += use.calls;
    whole.tallies.push_back(use.tallies.at(0));
    if (use.device_ns > whole.device_ns) whole.device_address = use.device_address;
    whole.device_ns += use.device_ns;
    whole.is_unordered = true;
  }
  for (UseRecord& use : joined) {
    const size_t step = (use.samples.size() + kMostSamples - 1) / kMostSamples;
    std::erase_if(use.samples, [&, place = size_t{0}](const LaunchRecord&) mutable {
      return place++ % step != 0;
    });
  }
  uses = std::move(joined);
}

// In the order of their first launches. Where threads race for that, by size and program.
void NumberUses(std::vector<UseRecord>& uses) {
  std::map<std::string, std::vector<UseRecord*>> by_kernel;
  for (UseRecord& use : uses) by_kernel[use.kernel].push_back(&use);
  for (auto& [kernel, own] : by_kernel) {
    const uint64_t thread = own.front()->thread;
    const bool is_unordered = std::ranges::any_of(
        own, [&](const UseRecord* use) { return use->is_unordered || use->thread != thread; });
    if (is_unordered) {
      std::ranges::stable_sort(own, std::greater(), [](const UseRecord* use) {
        return std::pair{use->size_class, ProgramOf(*use)};
      });
    }
    for (size_t i = 0; i < own.size(); ++i) {
      own[i]->number = i + 1;
      own[i]->is_unordered = is_unordered;
    }
  }
}

// A launch counts for the sample that is nearest to it. The first counts for itself alone, since it
// is often unlike the others.
void Weigh(UseRecord& use) {
  std::vector<LaunchRecord>& samples = use.samples;
  double start = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    auto end = static_cast<double>(use.launches);
    if (i + 1 < samples.size())
      end = i == 0 ? 1 : static_cast<double>(samples[i].ordinal + samples[i + 1].ordinal + 1) / 2;
    samples[i].weight = std::max(end - std::exchange(start, end), 0.0);
  }
}

// A launch that the driver gave no time for must not seem to cost nothing.
void EstimateUntimed(std::vector<UseRecord>& uses) {
  double time = 1;
  double launches = 1;
  for (const UseRecord& use : uses) {
    time += use.device_ns;
    launches += use.device_ns > 0 ? static_cast<double>(use.launches) : 0;
  }
  for (UseRecord& use : uses) {
    if (use.device_ns == 0) use.device_ns = time / launches * static_cast<double>(use.launches);
  }
}

}  // namespace

void RequireRoomToRecord(const fs::path& folder, const RecordOptions& options) {
  const uint64_t most_bytes = options.most_bytes;
  std::map<fs::path, uint64_t> data;  // by name, since equal data will be stored once
  // Each process keeps to the limit by itself, so only several can pass it together.
  const bool are_several = std::distance(fs::directory_iterator(folder), {}) > 1;
  for (const fs::directory_entry& process : fs::directory_iterator(folder)) {
    recorder::Health health{};
    std::ifstream(process.path() / recorder::kLedgerFile, std::ios::binary)
        .read(reinterpret_cast<char*>(&health), sizeof health);
    if (health.fault[0] != '\0')
      throw std::runtime_error(fmt::format("the recorder failed: {}", health.fault.data()));
    // A gate judges such a launch by the program's time and result.
    if (health.is_over_limit && options.shares_streams) RefuseSize(most_bytes);
    if (!are_several) return;
    std::error_code absent;
    for (const fs::directory_entry& file :
         fs::directory_iterator(process.path() / recorder::kDataFolder, absent)) {
      data[file.path().filename()] = StoredBytesOf(file);
    }
  }
  uint64_t sum = 0;
  for (const auto& [name, bytes] : data) sum += bytes;
  if (sum > most_bytes) RefuseSize(most_bytes);
}

Recording CollectRun(const fs::path& folder) {
  Recording recording;
  for (const fs::path& process : ProcessFolders(folder)) AddProcess(process, recording);
  recording.second_counts = recording.counts;
  std::ranges::sort(recording.uses, {}, &UseRecord::started);
  JoinProcesses(recording.uses);
  NumberUses(recording.uses);
  EstimateUntimed(recording.uses);
  for (UseRecord& use : recording.uses) {
    Weigh(use);
    use.second_launches = use.launches;
    use.thread = use.started = 0;  // they have done their work, and would differ in every run
  }
  for (size_t place = 0; place < recording.uses.size(); ++place) {
    for (const auto& [process, tally] : recording.uses[place].tallies) {
      std::vector<uint64_t>& uses = recording.flows.at(process).uses;
      uses.resize(std::max(uses.size(), tally + 1), flow::Flow::kNoUse);
      uses[tally] = place;
    }
  }
  return recording;
}

}  // namespace clgate
