#include "store/blob_name.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>
#include <vector>

#include "store/blob_hash.hpp"

namespace clgate {
namespace {

BlobHash* Quickest() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return Avx2BlobHash;
#endif
  return PlainBlobHash;
}

std::string DigitsOf(std::string_view content) {
  const auto [high, low] = Quickest()(content.data(), content.size());
  std::array<char, 33> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, high, low);
  return digits.data();
}

}  // namespace

std::string BlobName(std::string_view content) {
  if (content.size() <= kBytesOfBlobBlock) return DigitsOf(content);
  std::vector<std::string> digests;
  for (size_t at = 0; at < content.size(); at += kBytesOfBlobBlock)
    digests.push_back(BlockDigest(content.substr(at, kBytesOfBlobBlock)));
  return BlobNameOfBlocks(digests, content.size());
}

std::string BlockDigest(std::string_view block) {
  const bool is_zero = block.front() == 0 && block.starts_with(block.substr(1));
  return is_zero ? "" : DigitsOf(block);
}

std::string BlobNameOfBlocks(std::span<const std::string> digests, size_t bytes) {
  if (digests.size() == 1) return digests.front();
  std::string list = std::to_string(bytes);
  for (const std::string& digest : digests) list.append(" ").append(digest);
  return DigitsOf(list);
}

}  // namespace clgate
