#include "gate/align/result_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"

namespace clgate {

LaunchFinding Summarized(std::map<Settled, size_t> counts, double tolerance) {
  const auto downloads = [](size_t count) { return Counted(count, "download"); };
  if (counts[Settled::kNot] > 0)
    return NotCompared("nothing has settled " + downloads(counts[Settled::kNot]));
  std::vector<std::string> parts;
  if (const size_t count = counts[Settled::kByData] + counts[Settled::kByReplay]; count > 0) {
    parts.push_back(fmt::format(
        "{} {} the base's {}{}", downloads(count), count == 1 ? "matches" : "match",
        tolerance > 0 ? fmt::format("within {:.2g}", tolerance) : "to the last bit",
        counts[Settled::kByReplay] > 0 ? ", in a replay of its commands on the base's random inputs"
                                       : ""));
  }
  if (const size_t count = counts[Settled::kByFlow] + counts[Settled::kByLinks]; count > 0) {
    parts.push_back(fmt::format(
        "{} {} from run to run, so {}", downloads(count), count == 1 ? "varies" : "vary",
        counts[Settled::kByLinks] > 0
            ? "only which kernel feeds which was compared, and with what sizes and values, since "
              "its commands vary too"
            : "the flow of data between the launches was compared"));
  }
  if (const size_t count = counts[Settled::kAsChaotic]; count > 0) {
    parts.push_back(fmt::format(
        "the program magnifies any rounding, so {} could be compared only within the base's own "
        "noise, and by the flow of data between the launches",
        downloads(count)));
  }
  const size_t accepted = counts[Settled::kByAcceptance];
  if (accepted > 0)
    parts.push_back(downloads(accepted) + " from an accepted kernel went uncompared");
  if (parts.empty())
    parts.emplace_back("the base downloads nothing, so only its kernels' outputs are compared");
  return {fmt::format("{}", fmt::join(parts, "; ")),
          accepted > 0 ? Status::kAccepted : Status::kSame};
}

}  // namespace clgate
