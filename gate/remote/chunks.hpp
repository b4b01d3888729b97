#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clgate::remote {

// A piece of a file, named for its content.
struct Chunk {
  std::string name;
  uint32_t size = 0;
};

struct ChunkedFile {
  std::filesystem::path path;
  bool is_executable = false;
  std::vector<Chunk> chunks;
};

// Cuts where the content says so, about every 64 KiB. An edit then changes only the chunks around
// it, even if it moves all that follows.
std::vector<Chunk> ChunksOf(std::string_view bytes);

}  // namespace clgate::remote
