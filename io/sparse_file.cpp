#include "io/sparse_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "io/descriptor.hpp"
#include "io/mapped_file.hpp"

namespace clgate {

std::vector<Extent> DataExtentsOf(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path.c_str());
  std::vector<Extent> extents;
  for (off_t end = 0;;) {
    const off_t start = lseek(file.number(), end, SEEK_DATA);
    if (start < 0 && errno == ENXIO) return extents;
    end = lseek(file.number(), start, SEEK_HOLE);
    RequireSuccess(end < 0 ? -1 : 0, path.c_str());
    extents.push_back({static_cast<size_t>(start), static_cast<size_t>(end)});
  }
}

uint64_t StoredBytesOf(const std::filesystem::path& path) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0) return 0;
  return static_cast<uint64_t>(std::min<int64_t>(facts.st_size, facts.st_blocks * S_BLKSIZE));
}

void CopySparseFile(const std::filesystem::path& from, const std::filesystem::path& to) {
  const MappedFile source(from);
  std::ofstream copy(to, std::ios::binary);
  for (const auto [start, end] : DataExtentsOf(from))
    copy.seekp(static_cast<std::streamoff>(start)) << source.bytes().substr(start, end - start);
  if (!copy.flush())
    throw std::filesystem::filesystem_error("cannot copy", from, to,
                                            {errno, std::generic_category()});
  std::filesystem::resize_file(to, source.bytes().size());
}

}  // namespace clgate
