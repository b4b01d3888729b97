#pragma once

#include <map>
#include <set>

#include "gate/remote/chunk_cache.hpp"
#include "gate/remote/chunks.hpp"

namespace clgate::remote {

// Puts the files that another machine sends together. They are copies, so a program that writes to
// one spoils nothing for a later gate.
class Mirror {
 public:
  explicit Mirror(ChunkCache cache) : cache_(std::move(cache)) {}

  // Writes what the cache has of these files, and returns the names of the other chunks.
  std::set<std::string> Begin(const std::vector<ChunkedFile>& files);
  // One of those. Throws if the bytes are not those of the name.
  void Add(const std::string& name, const std::string& bytes);

 private:
  struct Place {
    std::filesystem::path file;
    uint64_t offset = 0;
  };

  ChunkCache cache_;
  std::map<std::string, std::vector<Place>> gaps_;  // by the chunk that they lack
};

}  // namespace clgate::remote
