#pragma once

#include <cstddef>
#include <cstdint>

namespace clgate {

// The two functions of XXH3-128 that go through the data. Hashing is most of a recording's cost,
// so on x86 a second copy is compiled for AVX2.
struct BlobHash {
  struct Digest {
    uint64_t high, low;
  };

  Digest (*of)(const char* data, size_t bytes);
  void (*add)(void* state, const char* data, size_t bytes);
};

extern const BlobHash kPlainBlobHash, kAvx2BlobHash;

}  // namespace clgate
