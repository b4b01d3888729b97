#include "io/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "io/descriptor.hpp"

namespace clgate {

MappedFile::MappedFile(const std::filesystem::path& path)
    : size_(std::filesystem::file_size(path)) {
  if (size_ == 0) return;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path.c_str());
  start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.number(), 0);
  RequireSuccess(start_ == MAP_FAILED ? -1 : 0, path.c_str());
}

MappedFile::~MappedFile() {
  if (size_ > 0) munmap(start_, size_);
}

}  // namespace clgate
