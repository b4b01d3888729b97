#include "protocol/hash.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "io/file.hpp"
#include "store/blob_hash.hpp"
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

TEST(BlobName, IsTheSameOnAnyProcessor) {
  for (const size_t bytes : {100U, 1000U, 100'003U}) {
    std::string data;
    while (data.size() < bytes) data += static_cast<char>(Mix(data.size()));
    const auto [high, low] = PlainBlobHash(data.data(), bytes);
    EXPECT_EQ(BlobName(data), fmt::format("{:016x}{:016x}", high, low));
  }
}

TEST(BlobName, TellsLargeContentsApartByAnyByteAndByTheirLength) {
  constexpr size_t kBlock = kBytesOfBlobBlock;
  std::set<std::string> names;
  for (const size_t bytes : {2 * kBlock + 1, 2 * kBlock + 2, 3 * kBlock}) {
    std::string data(bytes, '\0');
    EXPECT_TRUE(names.insert(BlobName(data)).second);
    for (const size_t at : {size_t{0}, kBlock - 1, kBlock, 2 * kBlock}) {
      data[at] = 1;
      EXPECT_TRUE(names.insert(BlobName(data)).second) << bytes << ' ' << at;
      data[at] = 0;
    }
  }
}

}  // namespace
}  // namespace clgate
