#pragma once

#include <filesystem>
#include <string_view>

namespace clgate {

// A file's bytes, without holding them in memory. Throws if the file cannot be read.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  size_t size_;
  void* start_ = nullptr;
};

}  // namespace clgate
