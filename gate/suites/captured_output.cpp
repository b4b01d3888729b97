#include "gate/suites/captured_output.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "io/text.hpp"

namespace clgate {
namespace {

constexpr off_t kKeptBytes = off_t{16} << 20U;
constexpr off_t kTailBytes = off_t{64} << 10U;

}  // namespace

CapturedOutput::CapturedOutput() : file_(memfd_create("output", MFD_CLOEXEC), "memfd_create") {}

off_t CapturedOutput::size() const {
  struct stat status {};
  fstat(file_.number(), &status);
  return status.st_size;
}

void CapturedOutput::DropOldest() {
  const off_t excess = size() - kKeptBytes;
  if (excess <= dropped_bytes_) return;
  fallocate(file_.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, excess);
  dropped_bytes_ = excess;
}

std::string CapturedOutput::Whole() const {
  if (dropped_bytes_ > 0) throw std::runtime_error("the program's answer is longer than 16 MiB");
  return From(0);
}

PrivateText CapturedOutput::Tail() const {
  return PrivateText(LastLines(From(std::max(size() - kTailBytes, off_t{0}))));
}

std::string CapturedOutput::From(off_t start) const {
  std::string content(static_cast<size_t>(std::max(size() - start, off_t{0})), '\0');
  const ssize_t count = pread(file_.number(), content.data(), content.size(), start);
  content.resize(static_cast<size_t>(std::max(count, ssize_t{0})));
  return content;
}

}  // namespace clgate
