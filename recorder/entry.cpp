// The recorder's way into a process. Every OpenCL loader, however the program came by it, asks each
// driver for one function by dlsym. That shows us the driver before the loader has used it.

#include <dlfcn.h>

#include <atomic>
#include <cstring>

#include "recorder/drivers.hpp"

namespace clgate::recorder {
namespace {

using Lookup = void*(void* library, const char* name);

Lookup* LibraryLookup() {
  static std::atomic<void*> found = nullptr;
  // Its newest version, and its first on x86-64 and on AArch64.
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (found == nullptr) found = dlvsym(RTLD_NEXT, "dlsym", version);
  }
  return reinterpret_cast<Lookup*>(found.load());
}

}  // namespace

extern "C" void* FindSymbol(void* library, const char* name) __asm__("dlsym");
extern "C" void* FindSymbol(void* library, const char* name) {
  if (library != RTLD_DEFAULT && library != RTLD_NEXT && name != nullptr &&
      std::strcmp(name, "clGetExtensionFunctionAddress") == 0) {
    HookDriver(LibraryLookup()(library, name));
  }
  // A tail call, since RTLD_NEXT means the library after the caller's.
  return LibraryLookup()(library, name);
}

}  // namespace clgate::recorder
