#pragma once

#include <string>
#include <vector>

namespace clgate {

// In place of the hash of an output that was not written.
inline constexpr const char* kNoOutput = "none";

struct RankedCase {
  RankedCase(std::string_view name, std::string work, double time_ns, std::string output = "");

  std::vector<std::string> parts;  // of the name: the family, then its settings
  std::string fingerprint;
  double median_ns;
  std::string output_hash;  // where no fixed answer checks it
};

// Cases of one family with one fingerprint do the same work, so the axes in which they differ are
// configurations. Gives the best of each such group and how far behind the others are; "" for none.
// An output with a hash must be that of most of its group.
std::string RankingText(const std::vector<RankedCase>& cases);

}  // namespace clgate
