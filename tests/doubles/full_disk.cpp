// Preloaded into clgate. No file below the folder FULL_BELOW can take more than 100 bytes at once.

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

bool IsFull(int descriptor, size_t bytes) {
  const char* folder = std::getenv("FULL_BELOW");
  std::error_code ignored;
  const std::string path =
      std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
  if (bytes <= 100 || folder == nullptr || !path.starts_with(folder)) return false;
  errno = ENOSPC;
  return true;
}

}  // namespace

extern "C" ssize_t Write(int descriptor, const void* data, size_t bytes) __asm__("write");
extern "C" ssize_t Write(int descriptor, const void* data, size_t bytes) {
  return IsFull(descriptor, bytes) ? -1 : syscall(SYS_write, descriptor, data, bytes);
}

extern "C" ssize_t WriteParts(int descriptor, const iovec* parts, int count) __asm__("writev");
extern "C" ssize_t WriteParts(int descriptor, const iovec* parts, int count) {
  return IsFull(descriptor, parts[count - 1].iov_len)
             ? -1
             : syscall(SYS_writev, descriptor, parts, count);
}
