// The calls by which a program asks whether a file exists, before it would open it.

#include <dlfcn.h>
#include <fcntl.h>

#include "gate/preload/entries.hpp"

namespace clgate::file_log {
namespace {

struct Probes {
  int (*status)(int, const char*, void*, int);
  int (*extended_status)(int, const char*, int, unsigned, void*);
  int (*access)(int, const char*, int, int);
};

// It is also looked up before the program runs, since dlsym would clear its pending dlerror.
const Probes& Next() {
  static const Probes kNext = {
      reinterpret_cast<decltype(Probes::status)>(dlsym(RTLD_NEXT, "fstatat64")),
      reinterpret_cast<decltype(Probes::extended_status)>(dlsym(RTLD_NEXT, "statx")),
      reinterpret_cast<decltype(Probes::access)>(dlsym(RTLD_NEXT, "faccessat"))};
  return kNext;
}

[[gnu::constructor]] void FindProbes() { Next(); }

}  // namespace

// Named as in file_log.cpp.
extern "C" {

int StatusBelow(int folder, const char* path, void* status, int flags) __asm__("fstatat");
int StatusBelow(int folder, const char* path, void* status, int flags) {
  return NoteIfAbsent(Next().status(folder, path, status, flags), folder, path);
}

int Status(const char* path, void* status) __asm__("stat");
int Status(const char* path, void* status) {
  return NoteIfAbsent(Next().status(AT_FDCWD, path, status, 0), AT_FDCWD, path);
}

int ExtendedStatus(int folder, const char* path, int flags, unsigned mask,
                   void* status) __asm__("statx");
int ExtendedStatus(int folder, const char* path, int flags, unsigned mask, void* status) {
  return NoteIfAbsent(Next().extended_status(folder, path, flags, mask, status), folder, path);
}

int AccessBelow(int folder, const char* path, int mode, int flags) __asm__("faccessat");
int AccessBelow(int folder, const char* path, int mode, int flags) {
  return NoteIfAbsent(Next().access(folder, path, mode, flags), folder, path);
}

int Access(const char* path, int mode) __asm__("access");
int Access(const char* path, int mode) {
  return NoteIfAbsent(Next().access(AT_FDCWD, path, mode, 0), AT_FDCWD, path);
}

}  // extern "C"

}  // namespace clgate::file_log
