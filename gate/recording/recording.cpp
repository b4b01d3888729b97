#include "gate/recording/recording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

constexpr const char* kNotCaptured = "none of its launches was captured";

// By kernel and cause, the share of the device's time that is not covered.
std::map<std::pair<std::string, std::string>, double> Gaps(const std::vector<UseRecord>& uses) {
  double whole = 0;
  for (const UseRecord& use : uses) whole += use.device_ns;
  std::map<std::pair<std::string, std::string>, double> gaps;
  for (const UseRecord& use : uses) {
    const double share = use.device_ns / whole;
    if (use.samples.empty()) gaps[{use.kernel, kNotCaptured}] += share;
    for (const LaunchRecord& sample : use.samples) {
      const std::string& cause =
          sample.not_replayable_reason.empty() ? sample.check_fault : sample.not_replayable_reason;
      if (!cause.empty())
        gaps[{use.kernel, cause}] += share * sample.weight / static_cast<double>(use.launches);
    }
  }
  return gaps;
}

}  // namespace

std::string BlobFolders::Add(std::string_view data) {
  if (data.find_first_not_of('\0') == std::string_view::npos) return "";
  if (!own) {
    own = std::make_shared<TemporaryFolder>();
    folders.push_back(own->path());
    CreateFolder(own->path() / recorder::kDataFolder);
  }
  std::string name = BlobName(data) + ".bin";
  const std::filesystem::path file = own->path() / recorder::kDataFolder / name;
  if (!std::filesystem::exists(file)) WriteFile(file, data);
  return name;
}

std::string Recording::Device() const {
  std::map<std::string, double> times = {{std::string(Trim(Printable(last_device))), 0}};
  for (const UseRecord& use : uses)
    times[std::string(Trim(Printable(use.device)))] += use.device_ns;
  return std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; })->first;
}

std::string Recording::AddressOfDevice() const {
  const std::string name = Device();
  std::map<std::string, double> times = {{"", 0}};
  for (const UseRecord& use : uses) {
    if (Trim(Printable(use.device)) == name) times[use.device_address] += use.device_ns;
  }
  return std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; })->first;
}

double Recording::Coverage() const {
  double covered = 1;
  for (const auto& [gap, share] : Gaps(uses)) covered -= share;
  return std::max(covered, 0.0);
}

std::vector<std::string> Recording::Uncovered() const {
  std::multimap<double, std::string, std::greater<>> by_share;
  for (const auto& [gap, share] : Gaps(uses)) {
    const auto& [kernel, cause] = gap;
    by_share.emplace(share, fmt::format("{} ({:.1f}%): {}", kernel, 100 * share, cause));
  }
  std::vector<std::string> lines;
  lines.reserve(by_share.size());
  for (const auto& [share, line] : by_share) lines.push_back(line);
  return lines;
}

std::map<std::string, double> Recording::Weights() const {
  std::map<std::string, double> weights;
  for (const UseRecord& use : uses) {
    for (const LaunchRecord& sample : use.samples) {
      if (sample.not_replayable_reason.empty()) weights[CaseNameOf(use, sample)] = sample.weight;
    }
  }
  return weights;
}

std::filesystem::path Recording::PathOf(const std::filesystem::path& blob) const {
  const auto& [folders, stored_paths, own] = blobs;
  const std::filesystem::path& name = stored_paths.contains(blob) ? stored_paths.at(blob) : blob;
  for (const std::filesystem::path& folder : folders) {
    if (std::filesystem::exists(folder / name)) return std::filesystem::absolute(folder / name);
  }
  throw UsageError(fmt::format("the recording lacks {}", (folders.at(0) / name).string()));
}

flow::Flow OpenFlow(const Recording& recording, const std::vector<FlowRecord>& processes) {
  flow::Flow flow;
  for (const auto& [file, uses] : processes)
    flow.Append(recording.PathOf(std::filesystem::path(recorder::kDataFolder) / file), uses);
  // A download that found no room is often just what a kept launch has left.
  std::map<std::string, std::filesystem::path, std::less<>> outputs;  // by digest
  for (const UseRecord& use : recording.uses) {
    for (const LaunchRecord& sample : use.samples) {
      for (const MemoryRecord& memory : sample.memories) {
        if (!memory.is_written() || memory.after.empty()) continue;
        const std::filesystem::path name = memory.after;
        outputs[name.stem()] = recorder::kDataFolder / name;
      }
    }
  }
  flow.AddContents([&](std::string_view digest) {
    const auto output = outputs.find(digest);
    return output != outputs.end() ? recording.PathOf(output->second) : std::filesystem::path();
  });
  return flow;
}

const LaunchRecord& FirstOf(const UseRecord& use) {
  static const LaunchRecord kNone{.not_replayable_reason = kNotCaptured};
  return use.samples.empty() ? kNone : use.samples.front();
}

bool HasChance(const LaunchRecord& launch) {
  return launch.shape_varies || std::ranges::any_of(launch.memories, &MemoryRecord::data_varies) ||
         std::ranges::any_of(launch.arguments, &ArgumentRecord::varies);
}

bool IsSameCall(const LaunchRecord& a, const LaunchRecord& b) {
  const auto are_equal = [](const ArgumentRecord& x, const ArgumentRecord& y) {
    return x.kind == y.kind && x.value == y.value &&
           (x.kind != ArgumentKind::kLocal || x.size == y.size);
  };
  return a.global == b.global && a.local == b.local && a.offset == b.offset &&
         std::ranges::equal(a.arguments, b.arguments, are_equal);
}

std::vector<std::pair<std::string, std::string>> AxesOf(const UseRecord& use,
                                                        const LaunchRecord& sample) {
  std::vector<std::pair<std::string, std::string>> axes;
  if (use.number > 1) axes.emplace_back("use", std::to_string(use.number));
  if (sample.ordinal > 0) axes.emplace_back("launch", std::to_string(sample.ordinal + 1));
  if (sample.is_only_new) axes.emplace_back("side", "new");
  return axes;
}

std::string CaseNameOf(const UseRecord& use, const LaunchRecord& sample) {
  std::string name = use.kernel;
  for (const auto& [axis, value] : AxesOf(use, sample)) name += fmt::format("/{}:{}", axis, value);
  return name;
}

}  // namespace clgate
