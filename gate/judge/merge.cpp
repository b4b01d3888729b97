#include "gate/judge/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

template <typename Item>
void AddNew(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
}

// Shards of one set share their GPU, but not their CPU, which may differ between the machines of a
// pool.
std::pair<std::string, uint64_t> SetOf(const Findings& part) {
  return {part.next.is_gpu() ? " of " + part.next.StableDevices() : "", part.shard.count};
}

// Another device may have its own build, threshold and cases, but not other sources.
std::string DifferenceBetween(const Findings& first, const Findings& part) {
  const Comparison& a = first.comparison;
  const Comparison& b = part.comparison;
  const bool are_known = !a.selection.empty() && !b.selection.empty();
  const bool is_one_set =
      SetOf(first) == SetOf(part) && (part.shard.count > 1 || part.next.is_gpu());
  if (are_known && (is_one_set || (a.is_of_sources && b.is_of_sources))) {
    if (a.base_code != b.base_code) return "they are against different bases";
    if (a.new_code != b.new_code) return "they judge different code";
  }
  if (!is_one_set) return "";
  if (first.threshold != part.threshold)
    return fmt::format("one has a threshold of {:g}%, and another {:g}%", 100 * first.threshold,
                       100 * part.threshold);
  if (first.metrics != part.metrics) return "they judge different metrics";
  if (are_known && a.selection != b.selection)
    return "they have different filters, presets or axes";
  return are_known && a.config != b.config ? "they have different configs" : "";
}

void RequireOneComparison(const std::vector<Findings>& parts) {
  for (const Findings& part : parts) {
    for (const Findings* earlier = parts.data(); earlier != &part; ++earlier) {
      const std::string difference = DifferenceBetween(*earlier, part);
      if (difference.empty()) continue;
      throw UsageError(fmt::format("the verdicts {} and {} do not belong together: {}",
                                   earlier - parts.data() + 1, &part - parts.data() + 1,
                                   difference));
    }
  }
}

// In a whole set, each shard of N occurs as often as the others.
std::vector<std::string> LostShards(const std::vector<Findings>& parts) {
  std::map<std::pair<std::string, uint64_t>, std::map<uint64_t, size_t>> copies;
  std::set<std::array<std::string, 4>> seen;
  for (const Findings& part : parts) {
    const Setup& setup = part.next;
    if (!seen.insert({part.shard.Text(), setup.MachineKey(), setup.DriverText(), setup.driver_hash})
             .second) {
      throw UsageError(fmt::format("shard {} of one machine is given twice", part.shard.Text()));
    }
    ++copies[SetOf(part)][part.shard.index];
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

void AddPart(Findings& whole, const Findings& part) {
  whole.cases.insert(whole.cases.end(), part.cases.begin(), part.cases.end());
  if (part.next.coverage) whole.next.coverage = part.next.coverage;
  if (!part.timelines.empty()) whole.timelines = part.timelines;
  AddNew(whole.notes, part.notes);
  AddNew(whole.faults, part.faults);
}

Verdict MergeShards(const std::vector<Verdict>& verdicts, size_t expected) {
  std::vector<Findings> parts(verdicts.size());
  std::ranges::transform(verdicts, parts.begin(), &Verdict::operator*);
  const Findings& first = parts.front();
  Findings whole{.base = first.base,
                 .next = first.next,
                 .method = fmt::format("Merged from {}. The first: {}",
                                       Counted(parts.size(), "verdict"), first.method),
                 .threshold = first.threshold,
                 .faults = LostShards(parts)};
  RequireOneComparison(parts);
  const bool has_several_devices = std::ranges::any_of(
      parts, [&](const Findings& part) { return DevicesDiffer(whole.next, part.next); });
  for (Findings& part : parts) {
    for (CaseVerdict& row : part.cases) {
      if (has_several_devices && row.device.empty()) row.device = part.next.device;
    }
    AddNew(whole.metrics, part.metrics);
    AddPart(whole, part);
  }
  if (has_several_devices) whole.base = whole.next = {};
  whole.RequireSomethingCompared();
  // A machine that lost all its shards leaves no gap among them.
  if (parts.size() < expected)
    whole.faults.push_back(fmt::format("Only {} of {} verdicts arrived.", parts.size(), expected));
  return Verdict(std::move(whole));
}

}  // namespace clgate
