#pragma once

#include <cstdint>
#include <map>
#include <set>

namespace clgate {

// What is left to compare of a run whose commands vary: each kind of step with the kinds that feed
// it, and the sizes, places and values that it has, without order or counts. All are hashes.
class CommandLinks {
 public:
  void Add(uint64_t link) { details_[link]; }
  void Add(uint64_t link, uint64_t detail);
  // A download's place counts by its ends, so that it may be split.
  void AddRange(uint64_t link, uint64_t start, uint64_t end);

  // Whether it has each link that both of the base's runs have, with the details that they agree
  // on, and no link that both lack.
  bool Follow(const CommandLinks& first, const CommandLinks& second) const;

 private:
  std::map<uint64_t, std::set<uint64_t>> details_;  // by link
};

}  // namespace clgate
