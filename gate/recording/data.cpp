#include "gate/recording/data.hpp"

namespace clgate {
namespace {

// A replay would take such a NaN for poison.
bool HoldsAllOnes(std::string_view data, size_t width) {
  const std::string ones(width, '\xFF');
  for (size_t at = 0; (at = data.find(ones, at)) != std::string_view::npos; ++at) {
    if (at % width == 0) return true;
  }
  return false;
}

}  // namespace

Blob::Blob(const Recording& recording, const std::string& name, size_t bytes) {
  if (name.empty()) {
    zeros_.resize(bytes);
  } else {
    file_ = std::make_unique<MappedFile>(
        recording.PathOf(std::filesystem::path(recorder::kDataFolder) / name));
  }
}

std::string ReplayTypeOf(const MemoryRecord& memory, const Recording& recording) {
  const std::optional<ElementType> type = ElementType::Parse(memory.values);
  if (!type || type->layout) return "uchar";
  const bool seems_poisoned =
      type->scalar.is_floating() && memory.is_written() && !memory.after.empty() &&
      HoldsAllOnes(Blob(recording, memory.after, memory.bytes).bytes(), type->scalar.bytes);
  return seems_poisoned ? "uchar" : memory.values;
}

bool DataComparer::EndsAlike(const MemoryRecord& expected, const MemoryRecord& actual) const {
  if (expected.bytes != actual.bytes) return false;
  if (expected.after == actual.after) return true;
  const Blob wanted(*files_, expected.after, expected.bytes);
  return !ExpectedData(wanted.bytes(), expected.values, tolerance_)
              .FirstDifference(Blob(*files_, actual.after, actual.bytes).bytes());
}

}  // namespace clgate
