#include "store/blob_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace clgate {

BlobDigest CLGATE_BLOB_HASH(const char* data, size_t bytes) {
  const XXH128_hash_t hash = XXH3_128bits(data, bytes);
  return {hash.high64, hash.low64};
}

}  // namespace clgate
