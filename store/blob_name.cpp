#include "store/blob_name.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cinttypes>
#include <cstdio>

namespace clgate {
namespace {

std::string DigitsOf(XXH128_hash_t hash) {
  std::array<char, 33> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return digits.data();
}

}  // namespace

std::string BlobName(std::string_view content) {
  return DigitsOf(XXH3_128bits(content.data(), content.size()));
}

BlobNamer::BlobNamer() : state_(std::make_shared<XXH3_state_t>()) {
  XXH3_128bits_reset(static_cast<XXH3_state_t*>(state_.get()));
}

void BlobNamer::Add(std::string_view part) {
  XXH3_128bits_update(static_cast<XXH3_state_t*>(state_.get()), part.data(), part.size());
}

std::string BlobNamer::Name() const {
  return DigitsOf(XXH3_128bits_digest(static_cast<XXH3_state_t*>(state_.get())));
}

}  // namespace clgate
