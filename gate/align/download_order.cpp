#include "gate/align/download_order.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "gate/align/byte_ranges.hpp"

namespace clgate {
namespace {

bool IsSamePlace(const Download& a, const Download& b) {
  return a.box.memory == b.box.memory && a.box.offset == b.box.offset &&
         a.box.bytes() == b.box.bytes();
}

// Makes one download of each series that are neighbours both on the device and in the host.
std::vector<Download> Joined(const std::vector<Download>& downloads) {
  std::vector<Download> joined;
  for (const Download& part : downloads) {
    Download* const last = joined.empty() ? nullptr : &joined.back();
    if (last == nullptr || last->box.memory != part.box.memory || !last->box.is_contiguous() ||
        !part.box.is_contiguous() || last->host - last->box.offset != part.host - part.box.offset ||
        (last->box.end() != part.box.offset && part.box.end() != last->box.offset)) {
      joined.push_back(part);
      continue;
    }
    last->host = std::min(last->host, part.host);
    last->box = {part.box.memory, std::min(last->box.offset, part.box.offset),
                 last->box.bytes() + part.box.bytes()};
    last->digest += part.digest;
  }
  return joined;
}

}  // namespace

std::vector<bool> FindRepeats(const std::vector<Download>& downloads) {
  std::vector<size_t> order(downloads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t i) { return downloads[i].box.bytes(); });
  std::vector<bool> is_repeat(downloads.size());
  // By memory and lineage: the bytes that are fetched, and the size of the largest download.
  std::map<std::pair<uint64_t, uint64_t>, std::pair<ByteRanges, uint64_t>> fetched;
  std::map<std::array<uint64_t, 3>, std::string_view> latest;  // the digest, by place or address
  for (const size_t i : order) {
    const Download& download = downloads[i];
    auto& [ranges, largest] = fetched[{download.box.memory, download.lineage}];
    const bool is_part = download.box.bytes() < largest && ranges.Lacks(download.box) == 0;
    const bool is_from_new_place =
        std::exchange(latest[{download.box.memory, download.box.offset, download.box.bytes()}],
                      download.digest) != download.digest;
    const bool is_to_new_address =
        std::exchange(latest[{UINT64_MAX, download.host, download.box.bytes()}], download.digest) !=
        download.digest;
    is_repeat[i] = is_part || !is_from_new_place || !is_to_new_address;
    ranges.Add(download.box);
    largest = std::max(largest, download.box.bytes());
  }
  return is_repeat;
}

bool AreFetchedAlike(const std::vector<Download>& base, const std::vector<Download>& next) {
  const auto places_of = [](const std::vector<Download>& downloads) {
    std::map<uint64_t, uint64_t> ranks;
    for (const Download& download : downloads) ranks[download.host];
    for (uint64_t count = 0; auto& [address, rank] : ranks) rank = count++;
    std::vector<std::array<uint64_t, 5>> places;
    places.reserve(downloads.size());
    for (const Download& download : downloads)
      places.push_back({download.box.memory, download.box.offset, download.box.bytes(),
                        download.box.end(), ranks[download.host]});
    return places;
  };
  return places_of(base) == places_of(next);
}

bool AreCrossed(const std::vector<Download>& base_parts, const std::vector<Download>& new_parts) {
  const std::vector<Download> base = Joined(base_parts), next = Joined(new_parts);
  if (base.empty() || !std::ranges::equal(base, next, IsSamePlace)) return false;
  // Each process has its own addresses, but equal arrays keep their distances.
  const auto arrays_of = [](const std::vector<Download>& downloads) {
    const uint64_t lowest = std::ranges::min_element(downloads, {}, &Download::host)->host;
    std::vector<std::pair<uint64_t, uint64_t>> arrays;
    arrays.reserve(downloads.size());
    for (const Download& download : downloads)
      arrays.emplace_back(download.host - lowest, download.box.bytes());
    return arrays;
  };
  const auto before = arrays_of(base);
  const auto after = arrays_of(next);
  if (std::multiset(before.begin(), before.end()) != std::multiset(after.begin(), after.end()))
    return false;
  std::set<std::pair<uint64_t, std::string_view>> arrivals;
  for (size_t i = 0; i < base.size(); ++i) arrivals.emplace(before[i].first, base[i].digest);
  for (size_t i = 0; i < base.size(); ++i) {
    if (!arrivals.contains({after[i].first, base[i].digest})) return true;
  }
  return false;
}

bool AreTornApart(const std::vector<Download>& base, const std::vector<Download>& next) {
  return std::ranges::equal(base, next, IsSamePlace) && Joined(next).size() > Joined(base).size();
}

std::optional<Mismatch> FindSuperseding(const std::vector<Download>& next,
                                        const MatchedSteps& used_steps) {
  const std::vector<bool> is_repeat = FindRepeats(next);
  // By place, the first unmatched download since the last matched one. A program that allocates in
  // every pass has its place in the host, where several matched downloads have arrived.
  using Place = std::tuple<uint64_t, uint64_t, uint64_t>;
  std::map<Place, std::pair<size_t, std::optional<size_t>>> places;
  for (size_t i = 0; i < next.size(); ++i) {
    const Download& download = next[i];
    for (const auto& [place, least_matches] :
         {std::pair{Place{download.box.memory, download.box.offset, download.box.bytes()}, 1U},
          {Place{UINT64_MAX, download.host, download.box.bytes()}, 3U}}) {
      auto& [matches, later] = places[place];
      if (used_steps.contains(download.step)) {
        ++matches;
        later.reset();
      } else if (matches >= least_matches && !later && !is_repeat[i]) {
        later = download.step;
      }
    }
  }
  for (const auto& [place, state] : places) {
    if (state.second) return {{.kind = Mismatch::Kind::kSuperseded, .new_step = state.second}};
  }
  return std::nullopt;
}

}  // namespace clgate
