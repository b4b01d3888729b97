#include "gate/suites/preload.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

__asm__(
    ".pushsection .rodata\n"
    "clgate_file_log_start: .incbin \"" FILE_LOG_LIBRARY
    "\"\n"
    "clgate_file_log_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char clgate_file_log_start, clgate_file_log_end;

namespace clgate {
namespace {

// In memory, since LD_PRELOAD cannot hold a blank and the temporary folder may forbid programs.
std::string LibraryPath() {
  const ssize_t size = &clgate_file_log_end - &clgate_file_log_start;
  const int descriptor = memfd_create("clgate_file_log", MFD_CLOEXEC);
  if (descriptor < 0 ||
      write(descriptor, &clgate_file_log_start, static_cast<size_t>(size)) != size)
    throw std::system_error(errno, std::generic_category(), "cannot hold the library to preload");
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
}

}  // namespace

void PreloadFileLog(Suite& suite) {
  static const std::string kPath = LibraryPath();
  if (suite.Variable("LD_PRELOAD").starts_with(kPath)) return;
  suite.PrependToList("LD_PRELOAD", kPath);
  // Otherwise a suite that is built with AddressSanitizer refuses to start.
  suite.PrependToList("ASAN_OPTIONS", "verify_asan_link_order=0");
}

}  // namespace clgate
