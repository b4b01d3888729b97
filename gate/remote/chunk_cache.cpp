#include "gate/remote/chunk_cache.hpp"

#include <map>

#include "io/error.hpp"
#include "io/file.hpp"
#include "store/blob_name.hpp"

namespace clgate::remote {

namespace fs = std::filesystem;

void TrimByAge(const fs::path& folder,
               const std::function<bool(const fs::path&, fs::file_time_type)>& is_spare) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent))
    newest_first.emplace(entry.last_write_time(absent), entry.path());
  for (const auto& [time, path] : newest_first) {
    if (is_spare(path, time)) fs::remove_all(path, absent);
  }
}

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
  uint64_t bytes = 0;
  TrimByAge(folder_, [&](const fs::path& path, fs::file_time_type /*used*/) {
    std::error_code removed;
    const uint64_t size = fs::file_size(path, removed);
    return !removed && (bytes += size) > most_bytes_;
  });
}

}  // namespace clgate::remote
