#include "gate/remote/chunk_cache.hpp"

#include <map>

#include "io/error.hpp"
#include "io/file.hpp"
#include "store/blob_name.hpp"

namespace clgate::remote {

namespace fs = std::filesystem;

ChunkCache::ChunkCache(fs::path folder, uint64_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {
  CreateFolder(folder_);
}

std::optional<std::string> ChunkCache::Find(const std::string& name) const {
  std::error_code absent;
  fs::last_write_time(folder_ / name, fs::file_time_type::clock::now(), absent);
  if (absent) return std::nullopt;
  try {
    std::string bytes = ReadFile(folder_ / name);
    if (BlobName(bytes) == name) return bytes;
  } catch (const UsageError&) {
    // Another agent has just removed it.
  }
  return std::nullopt;
}

void ChunkCache::Add(const std::string& name, const std::string& bytes) {
  added_bytes_ += bytes.size();
  if (added_bytes_ <= most_bytes_) WriteFile(folder_ / name, bytes);
}

void ChunkCache::Trim() const {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  std::error_code removed;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
    newest_first.emplace(entry.last_write_time(removed), entry.path());
  uint64_t bytes = 0;
  for (const auto& [time, path] : newest_first) {
    const uint64_t size = fs::file_size(path, removed);
    if (!removed && (bytes += size) > most_bytes_) fs::remove(path, removed);
  }
}

}  // namespace clgate::remote
