#pragma once

#include <cstddef>
#include <cstdint>

namespace clgate {

struct BlobDigest {
  uint64_t high, low;
};

// XXH3-128. Hashing is most of a recording's cost, so on x86 a second copy is compiled for AVX2.
using BlobHash = BlobDigest(const char* data, size_t bytes);
BlobHash PlainBlobHash, Avx2BlobHash;

}  // namespace clgate
