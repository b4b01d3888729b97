#include "gate/remote/mirror.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "gate/remote/frames.hpp"
#include "io/descriptor.hpp"
#include "io/file.hpp"
#include "store/blob_name.hpp"

namespace clgate::remote {
namespace {

void WriteAt(const Descriptor& file, uint64_t offset, const std::string& bytes) {
  lseek(file.number(), static_cast<off_t>(offset), SEEK_SET);
  WriteAll(file.number(), bytes);
}

}  // namespace

std::set<std::string> Mirror::Begin(const std::vector<ChunkedFile>& files) {
  std::set<std::string> lacking;
  for (const auto& [path, is_executable, chunks] : files) {
    CreateFolder(path.parent_path());
    const Descriptor file(
        open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, is_executable ? 0700 : 0600),
        path.c_str());
    uint64_t offset = 0;
    for (const auto& [name, size] : chunks) {
      if (const std::optional<std::string> bytes = cache_.Find(name)) {
        WriteAt(file, offset, *bytes);
      } else {
        gaps_[name].push_back({path, offset});
        lacking.insert(name);
      }
      offset += size;
    }
  }
  if (lacking.empty()) cache_.Trim();
  return lacking;
}

void Mirror::Add(const std::string& name, const std::string& bytes) {
  const std::vector<Place>& places = gaps_.at(name);
  if (BlobName(bytes) != name)
    throw std::runtime_error(places[0].file.string() + " has changed while it was sent");
  for (const auto& [path, offset] : places)
    WriteAt({open(path.c_str(), O_WRONLY | O_CLOEXEC), path.c_str()}, offset, bytes);
  cache_.Add(name, bytes);
  gaps_.erase(name);
  if (gaps_.empty()) cache_.Trim();
}

}  // namespace clgate::remote
