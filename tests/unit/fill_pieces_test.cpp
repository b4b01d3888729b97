#include "protocol/fill_pieces.hpp"

#include <gtest/gtest.h>

namespace clgate {
namespace {

TEST(FillInPieces, CoversEveryByteOnceInPiecesThatNvidiaTakes) {
  constexpr size_t kTooLarge = size_t{1} << 31U;
  for (const size_t bytes : {size_t{0}, size_t{1}, kTooLarge, 3 * kTooLarge + 5}) {
    size_t end = 0;
    FillInPieces(bytes, [&](size_t at, size_t size) {
      EXPECT_EQ(at, end);
      EXPECT_TRUE(size > 0 && size < kTooLarge) << size;
      end += size;
    });
    EXPECT_EQ(end, bytes);
  }
}

}  // namespace
}  // namespace clgate
