#pragma once

#include <functional>

#include "gate/recording/recording.hpp"

// Most kernels cost the same in every launch, and need one case.
namespace clgate {

// Drops each sample that an earlier one can stand for, and gives that one its weight.
void Thin(UseRecord& use);

// The same for two sides whose samples go together one by one. A pair is dropped only if an earlier
// one can stand for it on both sides, and unless the base's sample `is_wanted`.
void ThinTogether(UseRecord& base, UseRecord& next,
                  const std::function<bool(const LaunchRecord&)>& is_wanted);

// Drops one, whatever it is like, and gives its weight to the one that is nearest in cost.
void Drop(UseRecord& use, size_t index);

}  // namespace clgate
