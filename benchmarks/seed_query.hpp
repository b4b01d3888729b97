#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clgate {

// What seed_search looks for, and the host's judgement of an answer.
class SeedQuery {
 public:
  // The range straddles 2^32, and the targets are the draws of its last seed. So a search that
  // keeps 32 bits or stops early loses a hit.
  SeedQuery(uint64_t count, uint32_t bound);

  uint64_t first() const { return first_; }
  uint64_t count() const { return count_; }
  uint32_t bound() const { return bound_; }
  const std::vector<uint32_t>& targets() const { return targets_; }

  // The first thing that is wrong with these hits, which may come in any order.
  std::optional<std::string> FaultIn(std::vector<uint64_t> hits);

 private:
  bool Matches(uint64_t seed) const;
  std::vector<uint64_t> ScanOnHost() const;

  uint64_t first_;
  uint64_t count_;
  uint32_t bound_;
  std::vector<uint32_t> targets_;
  std::vector<uint64_t> known_hits_;
};

}  // namespace clgate
