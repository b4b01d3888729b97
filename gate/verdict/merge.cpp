#include "gate/verdict/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "io/text.hpp"

namespace clgate {
namespace {

template <typename Item>
void AddNew(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
}

// Shards are matched up by their GPU, but not by their CPU, which may differ between the machines
// of one pool. In a whole set, each shard of N occurs as often as the others.
std::vector<std::string> LostShards(const std::vector<Verdict>& parts) {
  std::map<std::pair<std::string, uint64_t>, std::map<uint64_t, size_t>> copies;
  std::set<std::array<std::string, 4>> seen;
  for (const Verdict& part : parts) {
    const Setup& setup = part.next;
    if (!seen.insert({part.shard.Text(), setup.MachineKey(), setup.DriverText(), setup.driver_hash})
             .second) {
      throw UsageError(fmt::format("shard {} of one machine is given twice", part.shard.Text()));
    }
    ++copies[{setup.is_gpu() ? " of " + setup.StableDevices() : "", part.shard.count}]
            [part.shard.index];
  }
  constexpr size_t kMostListed = 20;
  std::vector<std::string> faults;
  for (auto& [set, by_index] : copies) {
    const auto& [of_device, count] = set;
    size_t sets = 0;
    for (const auto& [index, found] : by_index) sets = std::max(sets, found);
    for (uint64_t index = 1; index <= count && faults.size() < kMostListed; ++index) {
      if (by_index[index] < sets)
        faults.push_back(fmt::format("Shard {}/{}{} is missing.", index, count, of_device));
    }
  }
  return faults;
}

}  // namespace

void Absorb(Verdict& whole, const Verdict& part) {
  whole.cases.insert(whole.cases.end(), part.cases.begin(), part.cases.end());
  AddNew(whole.notes, part.notes);
  AddNew(whole.faults, part.faults);
}

Verdict MergeShards(std::vector<Verdict> parts) {
  const Verdict& first = parts.front();
  Verdict whole{.base = first.base,
                .next = first.next,
                .method = fmt::format("Merged from {}. The first: {}",
                                      Counted(parts.size(), "verdict"), first.method),
                .threshold = first.threshold,
                .faults = LostShards(parts)};
  const bool has_several_devices = std::ranges::any_of(
      parts, [&](const Verdict& part) { return DevicesDiffer(whole.next, part.next); });
  for (Verdict& part : parts) {
    for (CaseVerdict& row : part.cases) {
      if (has_several_devices && row.device.empty()) row.device = part.next.device;
    }
    AddNew(whole.metrics, part.metrics);
    Absorb(whole, part);
  }
  if (has_several_devices) whole.base = whole.next = {};
  whole.RequireSomethingCompared();
  return whole;
}

}  // namespace clgate
