#include "gate/remote/chunks.hpp"

#include <array>

#include "protocol/hash.hpp"
#include "store/blob_name.hpp"

namespace clgate::remote {
namespace {

constexpr size_t kSmallestChunk = size_t{32} << 10U;
constexpr size_t kLargestChunk = size_t{256} << 10U;
constexpr unsigned kZeroBitsAtCut = 15;

constexpr auto kByteHashes = [] {
  std::array<uint64_t, 256> hashes{};
  for (size_t byte = 0; byte < hashes.size(); ++byte) hashes[byte] = Mix(byte + 1);
  return hashes;
}();

// Each step shifts the hash, so it depends on the last 64 bytes alone.
size_t SizeOfFirstChunk(std::string_view bytes) {
  const size_t end = std::min(bytes.size(), kLargestChunk);
  uint64_t hash = 0;
  for (size_t at = kSmallestChunk; at < end; ++at) {
    hash = (hash << 1U) + kByteHashes[static_cast<uint8_t>(bytes[at])];
    if (hash >> (64 - kZeroBitsAtCut) == 0) return at + 1;
  }
  return end;
}

}  // namespace

std::vector<Chunk> ChunksOf(std::string_view bytes) {
  std::vector<Chunk> chunks;
  while (!bytes.empty()) {
    const size_t size = SizeOfFirstChunk(bytes);
    chunks.push_back({BlobName(bytes.substr(0, size)), static_cast<uint32_t>(size)});
    bytes.remove_prefix(size);
  }
  return chunks;
}

}  // namespace clgate::remote
