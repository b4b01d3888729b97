#include "protocol/hash.hpp"

#include <gtest/gtest.h>

#include "io/file.hpp"
#include "store/blob_name.hpp"

namespace clgate {
namespace {

// Baselines store the hash of the driver's library.
TEST(Hash, OfAFileIsThatOfItsBytes) {
  const TemporaryFolder folder;
  for (const size_t size : {0UL, 5UL, 1UL << 20U, (3UL << 20U) + 3}) {
    std::string bytes(size, 'a');
    for (size_t i = 0; i < size; i += 1001) bytes[i] = static_cast<char>(i);
    WriteFile(folder.path() / "file", bytes);
    EXPECT_EQ(HashOfFile(folder.path() / "file"), HashText(bytes)) << size;
  }
}

// The value is that of xxhsum -H2.
TEST(BlobName, IsXxh3With128Bits) { EXPECT_EQ(BlobName(""), "99aa06d3014798d86001c324468d497f"); }

}  // namespace
}  // namespace clgate
