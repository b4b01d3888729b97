#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

// For files with holes, which read as zeros and take no room.
namespace clgate {

struct Extent {
  size_t start, end;
};

// All of the file but its holes, in order.
std::vector<Extent> DataExtentsOf(const std::filesystem::path& path);

// Its size without the holes, or 0 if it is gone.
uint64_t StoredBytesOf(const std::filesystem::path& path);

// The copy has the same holes.
void CopySparseFile(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace clgate
