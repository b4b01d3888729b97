#pragma once

#include <algorithm>
#include <map>

#include "store/flow_format.hpp"

namespace clgate {

// A set of a memory's bytes.
class ByteRanges {
 public:
  void Add(const flow::Box& box) {
    box.ForEachPart([&](uint64_t start, uint64_t bytes) {
      uint64_t end = start + bytes;
      for (auto next = ranges_.upper_bound(end);
           next != ranges_.begin() && std::prev(next)->second >= start;) {
        start = std::min(start, std::prev(next)->first);
        end = std::max(end, std::prev(next)->second);
        ranges_.erase(std::prev(next));
      }
      ranges_[start] = end;
    });
  }

  // How many of the box's bytes are not in the set.
  uint64_t Lacks(const flow::Box& box) const {
    uint64_t lacking = box.bytes();
    box.ForEachPart([&](uint64_t start, uint64_t bytes) {
      for (auto next = ranges_.lower_bound(start + bytes);
           next != ranges_.begin() && (--next)->second > start;)
        lacking -= std::min(next->second, start + bytes) - std::max(next->first, start);
    });
    return lacking;
  }

 private:
  std::map<uint64_t, uint64_t> ranges_;  // from each start to its end; they never touch
};

}  // namespace clgate
