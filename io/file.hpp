#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clgate {

// Each of these throws a UsageError that names the path and the cause.

std::string ReadFile(const std::filesystem::path& path);

// The same for a file that will be parsed, which may hold up to kMostTextBytes.
std::string ReadText(const std::filesystem::path& path);

// Readers see the old content or the new, never a part. A pipe or device is simply written to.
void WriteFile(const std::filesystem::path& path, std::string_view content);

// The same, and it holds through a loss of power: a bad driver can lock the machine up.
void StoreFile(const std::filesystem::path& path, std::string_view content);

// A file's next content, written beside it. Several drafts can be written before any file changes.
class Draft {
 public:
  Draft(const std::filesystem::path& path, std::string_view content, bool syncs = true);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  // Replaces the file.
  void Commit() const;

 private:
  std::filesystem::path path_, draft_;
};

// Fails now, as WriteFile would with this many bytes after a long measurement. It changes nothing.
void RequireWritable(const std::filesystem::path& path, size_t bytes = 1);

// Whether files that only save time or memory would leave most of the folder's disk free.
bool HasRoomFor(uint64_t bytes, const std::filesystem::path& folder);

// The .json files in a folder and below it, sorted. Hidden ones are left out.
std::vector<std::filesystem::path> JsonFilesIn(const std::filesystem::path& folder,
                                               bool may_be_none = false);

// By the paths alone, which must be normal. A folder is inside itself, and nothing is inside "".
bool IsInside(const std::filesystem::path& path, const std::filesystem::path& folder);

void CreateFolder(const std::filesystem::path& path);

// Whether a second WriteFile would append, as to a pipe or /dev/stdout, and not replace.
bool IsStream(const std::filesystem::path& path);

// A fresh folder that is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  // A hidden one in `parent`, for files that will be renamed into that.
  explicit TemporaryFolder(const std::filesystem::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clgate
