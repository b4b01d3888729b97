#include "gate/preload/entries.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace clgate::file_log {

void Append(Entry kind, const char* path, const char* variable) {
  const char* log = std::getenv(variable);
  if (log == nullptr) return;
  Path entry;
  const int length =
      std::snprintf(entry.data(), entry.size(), "%c%s", static_cast<char>(kind), path);
  if (length < 0 || length >= PATH_MAX) return;
  // Opened each time, since a program may close descriptors that it does not know.
  const long descriptor = syscall(SYS_openat, AT_FDCWD, log, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) return;
  syscall(SYS_write, descriptor, entry.data(), length + 1);
  syscall(SYS_close, descriptor);
}

bool IsFirstTime(const char* path, Entry kind) {
  static std::array<std::atomic<size_t>, 4096> seen;
  auto hash = static_cast<size_t>(kind);
  for (const char* letter = path; *letter != '\0'; ++letter)
    hash = hash * 1099511628211U + static_cast<size_t>(*letter);
  return seen[hash % seen.size()].exchange(hash, std::memory_order_relaxed) != hash;
}

int NoteIfAbsent(int result, int folder, const char* path) {
  if (result >= 0 || errno != ENOENT) return result;
  std::array<char, 32> link{"/proc/self/cwd"};
  if (folder != AT_FDCWD) std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", folder);
  Path start{}, whole;
  if ((*path == '/' || readlink(link.data(), start.data(), start.size() - 1) > 0) &&
      std::snprintf(whole.data(), whole.size(), "%s/%s", start.data(), path) < PATH_MAX &&
      IsFirstTime(whole.data(), Entry::kAbsent)) {
    for (const char* variable : {kLogVariable, kAbsentLogVariable})
      Append(Entry::kAbsent, whole.data(), variable);
  }
  errno = ENOENT;
  return result;
}

}  // namespace clgate::file_log
