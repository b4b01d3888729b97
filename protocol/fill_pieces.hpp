#pragma once

#include <algorithm>
#include <cstddef>

namespace clgate {

// NVIDIA's driver never ends a fill of 2 GiB or more. So this calls `fill` with the offset and the
// size of smaller pieces.
template <typename Fill>
void FillInPieces(size_t bytes, Fill fill) {
  constexpr size_t kPiece = size_t{1} << 30U;
  for (size_t at = 0; at < bytes; at += kPiece) fill(at, std::min(kPiece, bytes - at));
}

}  // namespace clgate
