#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clgate {

// Names a recording's data or program by its content, as 32 hexadecimal digits. That is XXH3-128
// for up to one block. Larger content is named for its blocks, so that one which is known need not
// be read again.
std::string BlobName(std::string_view content);

inline constexpr size_t kBytesOfBlobBlock = size_t{2} << 20U;

// Empty for a block of zeros.
std::string BlockDigest(std::string_view block);
// The BlobName of content that is not all zeros, from the digests of its blocks.
std::string BlobNameOfBlocks(std::span<const std::string> digests, size_t bytes);

}  // namespace clgate
