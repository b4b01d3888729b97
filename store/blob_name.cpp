#include "store/blob_name.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cinttypes>
#include <cstdio>

#include "store/blob_hash.hpp"

namespace clgate {
namespace {

const BlobHash& Quickest() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return kAvx2BlobHash;
#endif
  return kPlainBlobHash;
}

std::string DigitsOf(BlobHash::Digest hash) {
  std::array<char, 33> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
  return digits.data();
}

}  // namespace

std::string BlobName(std::string_view content) {
  return DigitsOf(Quickest().of(content.data(), content.size()));
}

BlobNamer::BlobNamer() : state_(std::make_shared<XXH3_state_t>()) {
  XXH3_128bits_reset(static_cast<XXH3_state_t*>(state_.get()));
}

void BlobNamer::Add(std::string_view part) {
  Quickest().add(state_.get(), part.data(), part.size());
}

std::string BlobNamer::Name() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(static_cast<XXH3_state_t*>(state_.get()));
  return DigitsOf({hash.high64, hash.low64});
}

}  // namespace clgate
