#include "gate/suites/preload.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "io/text.hpp"

__asm__(
    ".pushsection .rodata\n"
    "clgate_file_log_start: .incbin \"" FILE_LOG_LIBRARY
    "\"\n"
    "clgate_file_log_end:\n"
    "clgate_recorder_start: .incbin \"" RECORDER_LIBRARY
    "\"\n"
    "clgate_recorder_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char clgate_file_log_start, clgate_file_log_end,
    clgate_recorder_start, clgate_recorder_end;

namespace clgate {
namespace {

// In memory, since LD_PRELOAD cannot hold a blank and the temporary folder may forbid programs.
std::string LibraryPath(const char* name, const char* start, const char* end) {
  const int descriptor = memfd_create(name, MFD_CLOEXEC);
  if (descriptor < 0 || write(descriptor, start, static_cast<size_t>(end - start)) != end - start)
    throw std::system_error(errno, std::generic_category(), "cannot hold the library to preload");
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
}

void Preload(const std::string& path, Suite& suite) {
  if (std::ranges::count(Split(suite.Variable("LD_PRELOAD"), ':'), path) > 0) return;
  suite.PrependToList("LD_PRELOAD", path);
  // Otherwise a suite that is built with AddressSanitizer refuses to start.
  suite.PrependToList("ASAN_OPTIONS", "verify_asan_link_order=0");
}

}  // namespace

void PreloadFileLog(Suite& suite) {
  static const std::string kPath =
      LibraryPath("clgate_file_log", &clgate_file_log_start, &clgate_file_log_end);
  Preload(kPath, suite);
}

void PreloadRecorder(Suite& suite) {
  static const std::string kPath =
      LibraryPath(kRecorderName, &clgate_recorder_start, &clgate_recorder_end);
  Preload(kPath, suite);
}

}  // namespace clgate
