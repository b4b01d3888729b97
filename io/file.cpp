#include "io/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "io/error.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void Fail(std::string_view verb, const fs::path& path, int error_number) {
  throw UsageError(fmt::format("cannot {} {}: {}", verb, path.string(),
                               std::generic_category().message(error_number)));
}

bool Put(const fs::path& path, std::string_view content, std::ios::openmode mode) {
  std::ofstream file(path, std::ios::binary | mode);
  file << content;
  file.close();
  return file.good();
}

// The file that a write replaces: a link's target, so that the link survives.
fs::path Target(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(path, error);
  if (error) Fail("write", path, error.value());
  if (fs::is_directory(target, error)) Fail("write", path, EISDIR);
  return target;
}

bool Sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const bool is_synced = descriptor >= 0 && fsync(descriptor) == 0;
  if (descriptor >= 0) close(descriptor);
  return is_synced;
}

// Holds back every signal while it lives, so that none leaves a draft behind.
class SignalBlock {
 public:
  SignalBlock() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalBlock(const SignalBlock&) = delete;
  SignalBlock& operator=(const SignalBlock&) = delete;
  ~SignalBlock() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

void Replace(const fs::path& path, std::string_view content, bool syncs) {
  if (IsStream(path)) {
    if (!Put(path, content, std::ios::app)) Fail("write", path, errno);
    return;
  }
  const SignalBlock block;
  Draft(path, content, syncs).Commit();
}

fs::path CreateUniqueFolder(std::string pattern) {
  if (mkdtemp(pattern.data()) == nullptr) Fail("create", pattern, errno);
  return pattern;
}

// A pipe has no size, so the limit is checked while reading too.
std::string ReadAtMost(const fs::path& path, size_t most_bytes) {
  const auto require_within = [&](size_t bytes) {
    if (bytes <= most_bytes) return;
    throw UsageError(
        fmt::format("{} is over the limit of {} MiB", path.string(), most_bytes >> 20U));
  };
  std::error_code no_size;
  if (fs::is_directory(path, no_size)) Fail("read", path, EISDIR);
  std::ifstream file(path, std::ios::binary);
  if (!file) Fail("read", path, errno);
  std::string content;
  if (const size_t size = fs::file_size(path, no_size); !no_size) {
    require_within(size);
    content.reserve(size);
  }
  for (std::array<char, 65536> block; file;) {
    const auto count = static_cast<size_t>(file.read(block.data(), block.size()).gcount());
    require_within(content.size() + count);
    content.append(block.data(), count);
  }
  if (file.bad()) Fail("read", path, errno);
  return content;
}

}  // namespace

std::string ReadFile(const fs::path& path) { return ReadAtMost(path, SIZE_MAX); }

std::string ReadText(const fs::path& path) { return ReadAtMost(path, kMostTextBytes); }

void WriteFile(const fs::path& path, std::string_view content) { Replace(path, content, false); }

void StoreFile(const fs::path& path, std::string_view content) { Replace(path, content, true); }

void RequireWritable(const fs::path& path, size_t bytes) {
  if (IsStream(path)) return;
  const SignalBlock block;
  const Draft trial(path, std::string(bytes, '\n'), /*syncs=*/false);
}

// The draft lies beside its target, because a rename is atomic only within one file system.
Draft::Draft(const fs::path& path, std::string_view content, bool syncs)
    : path_(path), draft_(fmt::format("{}.{}.tmp", Target(path).string(), getpid())) {
  if (Put(draft_, content, std::ios::trunc) && (!syncs || Sync(draft_))) return;
  const int cause = errno;
  unlink(draft_.c_str());
  Fail("write", path, cause);
}

Draft::~Draft() { unlink(draft_.c_str()); }

void Draft::Commit() const {
  if (rename(draft_.c_str(), Target(path_).c_str()) != 0) Fail("write", path_, errno);
}

bool HasRoomFor(uint64_t bytes, const fs::path& folder) {
  constexpr uint64_t kSpareBytes = uint64_t{1} << 30U;
  return fs::space(folder).available > 4 * bytes + kSpareBytes;
}

std::vector<fs::path> JsonFilesIn(const fs::path& folder, bool may_be_none) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (Lowercase(entry->path().extension().string()) == ".json" && !entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  if (error) Fail("read", folder, error.value());
  if (files.empty() && !may_be_none) throw UsageError(folder.string() + " holds no .json file");
  std::ranges::sort(files);
  return files;
}

bool IsInside(const fs::path& path, const fs::path& folder) {
  const fs::path below = path.lexically_relative(folder);
  return !below.empty() && *below.begin() != "..";
}

void CreateFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) Fail("create", path, error.value());
}

bool IsStream(const fs::path& path) {
  std::error_code ignored;
  // These name a descriptor. Even when a file is behind it, replacing that file would lose it.
  return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
         fs::is_other(path, ignored);
}

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error) Fail("use", "the temporary folder (TMPDIR)", error.value());
  path_ = CreateUniqueFolder(parent / "clgate-XXXXXX");
}

TemporaryFolder::TemporaryFolder(const fs::path& parent)
    : path_(CreateUniqueFolder(parent / ".draft-XXXXXX")) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace clgate
