#include "store/blob_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace clgate {

const BlobHash CLGATE_BLOB_HASH = {[](const char* data, size_t bytes) {
                                     const XXH128_hash_t hash = XXH3_128bits(data, bytes);
                                     return BlobHash::Digest{hash.high64, hash.low64};
                                   },
                                   [](void* state, const char* data, size_t bytes) {
                                     XXH3_128bits_update(static_cast<XXH3_state_t*>(state), data,
                                                         bytes);
                                   }};

}  // namespace clgate
