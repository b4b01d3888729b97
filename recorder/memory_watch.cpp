#include "recorder/memory_watch.hpp"

#include <bit>
#include <utility>

#include "protocol/hash.hpp"
#include "store/blob_name.hpp"

namespace clgate::recorder {
namespace {

// Large memory that stays the same for this many looks is only an input, or has a copy on
// the device. Reading all of it after every wait would take longer than the program does. So from
// then on a look reads a sample, and the rest only if that has changed, or ever more rarely.
constexpr size_t kMostIdleLooks = 16;
constexpr uint64_t kLargeBytes = uint64_t{1} << 20U;

std::string DigestOfSample(std::string_view data) {
  constexpr size_t kPieces = 256, kBytesOfPiece = 64;
  const size_t stretch = (data.size() - kBytesOfPiece) / kPieces;
  std::string sample;
  // At odd places, so that they do not all lie at the edge of a grid.
  for (size_t i = 0; i < kPieces; ++i)
    sample += data.substr(i * stretch + Mix(i) % stretch, kBytesOfPiece);
  return BlobName(sample);
}

}  // namespace

bool MemoryWatch::HasChanged(std::string_view memory) {
  if (++idle_looks_ >= kMostIdleLooks && memory.size() > kLargeBytes) {
    const std::string sample = DigestOfSample(memory);
    if (std::exchange(sample_digest_, sample) == sample && !std::has_single_bit(idle_looks_))
      return false;
  }
  const std::string digest = BlobName(memory);
  if (std::exchange(digest_, digest) == digest) return false;
  idle_looks_ = 0;
  return true;
}

void MemoryWatch::TakeAsSeen(std::string_view memory) { digest_ = BlobName(memory); }

}  // namespace clgate::recorder
