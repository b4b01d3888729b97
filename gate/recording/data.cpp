#include "gate/recording/data.hpp"

#include <cstring>
#include <limits>

#include "io/sparse_file.hpp"

namespace clgate {
namespace {

template <typename Bits>
bool HoldsAllOnes(const std::filesystem::path& path) {
  const MappedFile file(path);
  unsigned found = 0;
  for (const auto [start, end] : DataExtentsOf(path)) {
    for (size_t at = start; at + sizeof(Bits) <= end; at += sizeof(Bits)) {
      Bits value = 0;
      std::memcpy(&value, file.bytes().data() + at, sizeof value);
      found |= value == std::numeric_limits<Bits>::max() ? 1U : 0U;
    }
  }
  return found != 0;
}

std::filesystem::path PathOfData(const Recording& recording, const std::string& name) {
  return recording.PathOf(std::filesystem::path(recorder::kDataFolder) / name);
}

}  // namespace

Blob::Blob(const Recording& recording, const std::string& name, size_t bytes) {
  if (name.empty()) {
    zeros_.resize(bytes);
  } else {
    file_ = std::make_unique<MappedFile>(PathOfData(recording, name));
  }
}

std::string ReplayTypeOf(const MemoryRecord& memory, const Recording& recording) {
  const std::optional<ElementType> type = ElementType::Parse(memory.values);
  if (!type || type->layout) return "uchar";
  if (!type->scalar.is_floating() || !memory.is_written() || memory.after.empty())
    return memory.values;
  // A replay would take a NaN with every bit set for poison.
  const size_t bytes = type->scalar.bytes;
  const auto holds_poison = bytes == 2   ? HoldsAllOnes<uint16_t>
                            : bytes == 4 ? HoldsAllOnes<uint32_t>
                                         : HoldsAllOnes<uint64_t>;
  return holds_poison(PathOfData(recording, memory.after)) ? "uchar" : memory.values;
}

bool DataComparer::EndsAlike(const MemoryRecord& expected, const MemoryRecord& actual) const {
  if (expected.bytes != actual.bytes) return false;
  if (expected.after == actual.after) return true;
  const Blob wanted(*files_, expected.after, expected.bytes);
  return !ExpectedData(wanted.bytes(), expected.values, tolerance_)
              .FirstDifference(Blob(*files_, actual.after, actual.bytes).bytes());
}

}  // namespace clgate
