#include "benchmarks/seed_query.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benchmarks/java_random.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

constexpr uint64_t kCentre = uint64_t{1} << 32U;

// A larger range is sampled: the host scans this many seeds in a fraction of a second.
constexpr uint64_t kSamples = 64;
constexpr uint64_t kSampleSeeds = uint64_t{1} << 20U;

// Few enough hits that reading them back costs little, and enough that the samples hold some.
size_t DrawsFor(uint64_t count, uint32_t bound) {
  const double most_hits = std::max(4096.0, static_cast<double>(count) / (1U << 17U));
  const double draws = std::log(static_cast<double>(count) / most_hits) / std::log(bound);
  return static_cast<size_t>(std::max(2.0, std::ceil(draws)));
}

}  // namespace

SeedQuery::SeedQuery(uint64_t count, uint32_t bound)
    : first_(kCentre - std::min(count / 2, kCentre)),
      count_(count),
      bound_(bound),
      targets_(DrawsFor(count, bound)) {
  JavaRandom last(first_ + count_ - 1);
  for (uint32_t& target : targets_) target = last.NextInt(bound_);
}

std::optional<std::string> SeedQuery::FaultIn(std::vector<uint64_t> hits) {
  std::ranges::sort(hits);
  for (size_t i = 0; i < hits.size(); ++i) {
    const char* fault = nullptr;
    if (!Matches(hits[i])) fault = "whose draws are not the targets";
    if (hits[i] - first_ >= count_) fault = "which is outside the range";
    if (i > 0 && hits[i] == hits[i - 1]) fault = "which was found twice";
    if (fault != nullptr) return fmt::format("hits[{}] is seed {}, {}", i, hits[i], fault);
  }
  if (known_hits_.empty()) known_hits_ = ScanOnHost();
  for (const uint64_t seed : known_hits_) {
    const auto place = std::ranges::lower_bound(hits, seed);
    if (place != hits.end() && *place == seed) continue;
    return fmt::format("hits[{}] is {}, expected seed {}", place - hits.begin(),
                       place == hits.end() ? "absent" : fmt::format("seed {}", *place), seed);
  }
  return std::nullopt;
}

bool SeedQuery::Matches(uint64_t seed) const {
  JavaRandom random(seed);
  return std::ranges::all_of(targets_,
                             [&](uint32_t target) { return random.NextInt(bound_) == target; });
}

std::vector<uint64_t> SeedQuery::ScanOnHost() const {
  std::vector<uint64_t> hits;
  const auto scan = [&](uint64_t first, uint64_t count) {
    for (uint64_t seed = first; seed < first + count; ++seed) {
      if (Matches(seed)) hits.push_back(seed);
    }
  };
  if (count_ <= kSamples * kSampleSeeds) {
    scan(first_, count_);
    return hits;
  }
  const uint64_t last_start = first_ + count_ - kSampleSeeds;
  for (const uint64_t start : {first_, kCentre - kSampleSeeds / 2, last_start}) {
    scan(start, kSampleSeeds);
  }
  // At scattered places, since evenly spaced ones could all miss the same part of every batch.
  for (uint64_t i = 3; i < kSamples; ++i)
    scan(first_ + Mix(i) % (last_start - first_), kSampleSeeds);
  std::ranges::sort(hits);
  return hits;
}

}  // namespace clgate
