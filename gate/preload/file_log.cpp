// Preloaded into a suite. It logs the files that the process opens and the libraries that it loads,
// and gives a kept suite its own copies of the files that it reads.
//
// It uses the C library alone, so that it brings no second C++ runtime into a process.

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "gate/preload/entries.hpp"
#include "protocol/variables.hpp"

namespace clgate::file_log {
namespace {

void NoteOpened(int descriptor, const char* path, Entry kind) {
  if (descriptor < 0 || !IsFirstTime(path, kind)) return;
  const int cause = errno;
  std::array<char, 32> link{};
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
  if (Path real{}; readlink(link.data(), real.data(), real.size() - 1) > 0)
    Append(kind, real.data());
  errno = cause;
}

// The kept copy of `path`, written into `kept`, or else `path`. The checkout may have moved since
// it was kept, so a relative path is tried from the folder of that time first.
const char* KeptCopy(const char* path, Path& kept) {
  const char* folder = std::getenv(kKeptFolderVariable);
  const char* root = std::getenv(worker::kFileRootVariable);
  if (folder == nullptr || root == nullptr || path == nullptr) return path;
  const int cause = errno;
  const auto is_kept = [&](const char* start, const char* rest) {
    return std::snprintf(kept.data(), kept.size(), "%s%s/%s", root, start, rest) < PATH_MAX &&
           syscall(SYS_faccessat, AT_FDCWD, kept.data(), R_OK) == 0;
  };
  Path real;
  const bool is_found = is_kept(*path == '/' ? "" : folder, path) ||
                        (realpath(path, real.data()) != nullptr && is_kept("", real.data()));
  errno = cause;
  return is_found ? kept.data() : path;
}

struct LibraryFunctions {
  int (*open_at)(int, const char*, int, ...);
  FILE* (*open_stream)(const char*, const char*);
  int (*unload)(void*);
};

const LibraryFunctions& Library() {
  static const LibraryFunctions kNext = {
      reinterpret_cast<decltype(LibraryFunctions::open_at)>(dlsym(RTLD_NEXT, "openat64")),
      reinterpret_cast<decltype(LibraryFunctions::open_stream)>(dlsym(RTLD_NEXT, "fopen64")),
      reinterpret_cast<decltype(LibraryFunctions::unload)>(dlsym(RTLD_NEXT, "dlclose"))};
  return kNext;
}

// Looks the functions up before the program runs, since dlsym would clear its pending dlerror.
[[gnu::constructor]] void Start() {
  const int cause = errno;
  Library();
  if (Path real{}; readlink("/proc/self/exe", real.data(), real.size() - 1) > 0)
    Append(Entry::kProgram, real.data());
  errno = cause;
}

int Open(int folder, const char* path, int flags, va_list more) {
  const bool takes_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = takes_mode ? va_arg(more, mode_t) : 0;
  const bool writes = (flags & O_ACCMODE) != O_RDONLY;
  Path kept;
  const bool may_be_kept = !writes && folder == AT_FDCWD && (flags & O_DIRECTORY) == 0;
  const int descriptor =
      Library().open_at(folder, may_be_kept ? KeptCopy(path, kept) : path, flags, mode);
  if (writes) NoteOpened(descriptor, path, Entry::kWritten);
  if ((flags & O_ACCMODE) != O_WRONLY && (flags & (O_TRUNC | O_EXCL)) == 0)
    NoteOpened(descriptor, path, Entry::kRead);
  return writes ? descriptor : NoteIfAbsent(descriptor, folder, path);
}

FILE* OpenStream(const char* path, const char* mode) {
  const bool writes = std::strpbrk(mode, "wa+") != nullptr;
  Path kept;
  FILE* stream = Library().open_stream(writes ? path : KeptCopy(path, kept), mode);
  if (stream == nullptr) {
    if (!writes) NoteIfAbsent(-1, AT_FDCWD, path);
    return stream;
  }
  if (writes) NoteOpened(fileno(stream), path, Entry::kWritten);
  if (mode[0] == 'r') NoteOpened(fileno(stream), path, Entry::kRead);
  return stream;
}

// The dynamic loader opens libraries by itself. Those of a worker, which is killed, clgate reads
// from /proc.
void NoteLibraries() {
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* /*data*/) {
        if (Path real; IsFirstTime(library->dlpi_name, Entry::kLibrary) &&
                       realpath(library->dlpi_name, real.data()) != nullptr)
          Append(Entry::kLibrary, real.data());
        return 0;
      },
      nullptr);
}

[[gnu::destructor]] void End() {
  NoteLibraries();
  Append(Entry::kEnd, "/");
}

}  // namespace

// The C library's functions, each under a name of our own so that no header's declaration applies.
// The linker gives them their other names, such as open64.
extern "C" {

int OpenPath(const char* path, int flags, ...) __asm__("open");
int OpenPath(const char* path, int flags, ...) {
  va_list more;
  va_start(more, flags);
  const int descriptor = Open(AT_FDCWD, path, flags, more);
  va_end(more);
  return descriptor;
}

int OpenBelow(int folder, const char* path, int flags, ...) __asm__("openat");
int OpenBelow(int folder, const char* path, int flags, ...) {
  va_list more;
  va_start(more, flags);
  const int descriptor = Open(folder, path, flags, more);
  va_end(more);
  return descriptor;
}

FILE* OpenFile(const char* path, const char* mode) __asm__("fopen");
FILE* OpenFile(const char* path, const char* mode) { return OpenStream(path, mode); }

int Unload(void* library) __asm__("dlclose");
int Unload(void* library) {
  const int cause = errno;
  NoteLibraries();
  errno = cause;
  return Library().unload(library);
}

}  // extern "C"

}  // namespace clgate::file_log
