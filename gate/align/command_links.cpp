#include "gate/align/command_links.hpp"

#include <algorithm>

namespace clgate {
namespace {

// More are likely to count a loop's passes, on which two runs may agree by chance.
constexpr size_t kMostDetails = 8;

}  // namespace

void CommandLinks::Add(uint64_t link, uint64_t detail) {
  std::set<uint64_t>& details = details_[link];
  if (details.size() <= kMostDetails) details.insert(detail);
}

void CommandLinks::AddRange(uint64_t link, uint64_t start, uint64_t end) {
  std::set<uint64_t>& ends = details_[link];
  ends.insert({start, end});
  ends = {*ends.begin(), *ends.rbegin()};
}

bool CommandLinks::Follow(const CommandLinks& first, const CommandLinks& second) const {
  const auto is_kept = [&](const auto& entry) {
    const auto& [link, details] = entry;
    if (!second.details_.contains(link)) return true;
    const bool is_steady = details.size() <= kMostDetails && details == second.details_.at(link);
    return details_.contains(link) && (!is_steady || details == details_.at(link));
  };
  const auto is_known = [&](const auto& entry) {
    return first.details_.contains(entry.first) || second.details_.contains(entry.first);
  };
  return std::ranges::all_of(first.details_, is_kept) && std::ranges::all_of(details_, is_known);
}

}  // namespace clgate
