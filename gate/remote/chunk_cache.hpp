#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace clgate::remote {

// Asks about each entry of a folder, from the one changed last, and removes those that are spare.
// Another agent may be doing the same.
void TrimByAge(const std::filesystem::path& folder,
               const std::function<bool(const std::filesystem::path&,
                                        std::filesystem::file_time_type)>& is_spare);

// The chunks that a machine has been sent, for later gates. Several agents may share it.
class ChunkCache {
 public:
  ChunkCache(std::filesystem::path folder, uint64_t most_bytes);

  // Nothing for one that is absent or damaged.
  std::optional<std::string> Find(const std::string& name) const;
  void Add(const std::string& name, const std::string& bytes);

  // Removes those that were used longest ago, until the rest is within the limit.
  void Trim() const;

 private:
  std::filesystem::path folder_;
  uint64_t most_bytes_, added_bytes_ = 0;
};

}  // namespace clgate::remote
