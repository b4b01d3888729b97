#include "io/ranking.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "io/quantity.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

std::string GroupText(std::vector<RankedCase> group) {
  std::ranges::stable_sort(group, {}, &RankedCase::median_ns);
  const auto agrees = [&](const RankedCase& chosen) {
    if (chosen.output_hash == kNoOutput) return false;
    return chosen.output_hash.empty() ||
           2 * std::ranges::count(group, chosen.output_hash, &RankedCase::output_hash) >
               std::ssize(group);
  };
  const auto settings = [&](const RankedCase& chosen, bool are_shared) {
    std::vector<std::string> parts;
    for (size_t i = 1; i < chosen.parts.size(); ++i) {
      const auto has_it = [&](const RankedCase& other) {
        return std::ranges::count(other.parts, chosen.parts[i]) > 0;
      };
      if (std::ranges::all_of(group, has_it) == are_shared) parts.push_back(chosen.parts[i]);
    }
    return fmt::format("{}", fmt::join(parts, "/"));
  };
  const std::string size = settings(group.front(), true);
  std::string text =
      fmt::format("  {}{}{}: ", group.front().parts.front(), size.empty() ? "" : "/", size);
  const auto best = std::ranges::find_if(group, agrees);
  if (best == group.end()) {
    const bool is_unwritten = group.front().output_hash == kNoOutput;
    return Wrapped(Printable(text + (is_unwritten ? "none, since an output is not written"
                                                  : "none, since their outputs differ")));
  }

  text += fmt::format("{} at {}", settings(*best, false), FormatNanoseconds(best->median_ns));
  const char* separator = "; then";
  for (const RankedCase& other : group) {
    if (&other == &*best) continue;
    text += fmt::format("{} {} {}", std::exchange(separator, ","), settings(other, false),
                        agrees(other)
                            ? fmt::format("+{:.0f}%", 100 * (other.median_ns / best->median_ns - 1))
                            : "with another output");
  }
  return Wrapped(Printable(text));
}

}  // namespace

RankedCase::RankedCase(std::string_view name, std::string work, double time_ns, std::string output)
    : fingerprint(std::move(work)), median_ns(time_ns), output_hash(std::move(output)) {
  for (const std::string_view part : Split(name, '/')) parts.emplace_back(part);
}

std::string RankingText(const std::vector<RankedCase>& cases) {
  std::vector<std::vector<RankedCase>> groups;
  std::map<std::pair<std::string_view, std::string_view>, size_t> places;
  for (const RankedCase& next : cases) {
    if (next.fingerprint.empty() || next.median_ns <= 0) continue;
    const auto [place, is_new] =
        places.try_emplace({next.parts.front(), next.fingerprint}, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(next);
  }
  std::string text;
  for (const std::vector<RankedCase>& group : groups) {
    if (group.size() > 1) text += GroupText(group);
  }
  if (text.empty()) return "";
  return "\nThe best configuration for each size, by one pass that noise may have swayed:\n" +
         text + "To be sure, race them with `clgate tune`.\n";
}

}  // namespace clgate
