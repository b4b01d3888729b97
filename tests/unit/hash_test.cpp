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

TEST(BlobName, IsTheSameInPartsAndOnAnyProcessor) {
  for (const size_t bytes : {100U, 1000U, 100'003U}) {
    std::string data;
    while (data.size() < bytes) data += static_cast<char>(Mix(data.size()));
    const auto [high, low] = kPlainBlobHash.of(data.data(), bytes);
    EXPECT_EQ(BlobName(data), fmt::format("{:016x}{:016x}", high, low));
    BlobNamer namer;
    namer.Add(data.substr(0, bytes / 3));
    namer.Add(data.substr(bytes / 3));
    EXPECT_EQ(namer.Name(), BlobName(data));
  }
}

}  // namespace
}  // namespace clgate
