#pragma once

#include <set>

#include "gate/recording/replays.hpp"
#include "gate/recording/use_pairs.hpp"

namespace clgate {

// With random inputs, the data of two programs cannot show that a retuned or fused kernel is right.
// This replays the first launches of those on the base's inputs, and then the kernels that take
// their outputs, and notes in `next` what they leave. New data goes into `folder`, which `next`
// must search.
//
// Returns the uses that took such outputs. Their inputs have no counterparts in the base.
std::set<size_t> Rebase(Recording& next, const Recording& base, const UsePairs& pairs,
                        const DataComparer& data, const StartReplays& start_replays,
                        const std::filesystem::path& folder);

}  // namespace clgate
