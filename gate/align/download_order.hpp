#pragma once

#include "gate/align/download_match.hpp"

// What the order and the places of a run's downloads tell, apart from their data.
namespace clgate {

// By place, whether the download only gives again what its side has fetched anyway: what
// last came from its place or to its address, or a part of a larger download.
std::vector<bool> FindRepeats(const std::vector<Download>& downloads);

// Whether two runs download the same places in the same order, and to addresses in the same order.
// Each download must then match the one at its own position, or two results could trade places.
bool AreFetchedAlike(const std::vector<Download>& base, const std::vector<Download>& next);

// Whether two downloads have traded their addresses in the host, in a run that fetches the same
// places in the same order, into the same arrays. A read may be split.
bool AreCrossed(const std::vector<Download>& base_parts, const std::vector<Download>& new_parts);

// Whether neighbouring parts of a buffer arrive side by side in the base, and apart on the new
// side, which fetches the same places in the same order.
bool AreTornApart(const std::vector<Download>& base, const std::vector<Download>& next);

// Finds a new download that takes the place of the last matched one from the same memory, as that
// of a loop's extra pass does. Any other further download is harmless.
std::optional<Mismatch> FindSuperseding(const std::vector<Download>& next,
                                        const MatchedSteps& used_steps);

}  // namespace clgate
