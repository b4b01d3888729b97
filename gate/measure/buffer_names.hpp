#pragma once

#include <vector>

#include "protocol/messages.hpp"

namespace clgate {

// Finds the buffers that a change has renamed. Those with one type, size and fill go together:
// first by name, then checked ones with checked ones, and then in the order of their first use.
worker::BaseNames MatchBuffers(const std::vector<worker::BufferFacts>& base,
                               const std::vector<worker::BufferFacts>& next);

}  // namespace clgate
