#include "gate/align/memory_types.hpp"

#include <algorithm>
#include <set>

#include "gate/recording/data.hpp"
#include "protocol/messages.hpp"

namespace clgate {
namespace {

// A memory with more counts as one part, which keeps a loop over its slots from taking long.
constexpr size_t kMostTypedParts = 64;
// Past this many, the oldest two count as one.
constexpr size_t kMostWriters = 256;

// Whether a box starts at one of the structs that lie from `first` on, and has no gaps.
bool HoldsWholeStructs(const flow::Box& box, uint64_t first, const std::string& type) {
  const size_t stride = ValueLayout(type).stride();
  return box.is_contiguous() && box.offset >= first && (box.offset - first) % stride == 0;
}

std::string WithoutLanes(const std::string& type) {
  return type.starts_with('{') ? type : type.substr(0, type.find_first_of("123468"));
}

std::string WithoutCast(const std::string& type) {
  return type.substr(type.starts_with(worker::kCastPrefix) ? worker::kCastPrefix.size() : 0);
}

// The place in its memory of a byte of the box's packed data.
uint64_t PlaceIn(const flow::Box& box, uint64_t packed) {
  const uint64_t row = packed / box.row_bytes;
  return box.offset + row / box.rows * box.slice_pitch + row % box.rows * box.row_pitch +
         packed % box.row_bytes;
}

}  // namespace

const MemoryRecord* MemoryOf(const LaunchRecord& sample, size_t operand) {
  if (operand >= sample.arguments.size() ||
      sample.arguments[operand].memory >= sample.memories.size())
    return nullptr;
  return &sample.memories[sample.arguments[operand].memory];
}

double CoarsestStepOf(const UseRecord& use) {
  double step = 0;
  for (const LaunchRecord& sample : use.samples) {
    for (const MemoryRecord& memory : sample.memories) {
      const ValueLayout layout(memory.is_written() ? memory.values : "");
      for (size_t member = 0; member < layout.members().size(); ++member) {
        const Scalar& scalar = layout.ScalarOf(member);
        if (scalar.is_floating()) step = std::max(step, scalar.epsilon());
      }
    }
  }
  return step;
}

bool IsSeenToWrite(const UseRecord& use, size_t operand) {
  return std::ranges::any_of(use.samples, [&](const LaunchRecord& sample) {
    const MemoryRecord* const memory = MemoryOf(sample, operand);
    return memory != nullptr && memory->is_written();
  });
}

// Tells which writer a value is from, by what the kept launches have changed.
class MemoryTypes::History {
 public:
  History(const std::vector<Writer>& writers, std::string floats, const Recording& recording)
      : writers_(writers.rbegin(), writers.rend()),
        floats_(std::move(floats)),
        recording_(&recording) {}

  bool MayBeInteger(uint64_t place, std::string_view value) {
    // An integer near 0 reads as a denormal float, and those are held to the last bit anyway.
    if (value.find_first_not_of('\0') == std::string_view::npos) return false;
    for (const Writer& writer : writers_) {
      if (place < writer.box.offset || place >= writer.box.end()) continue;
      const uint64_t offset = place - writer.box.offset;
      if (!writer.uploaded.empty()) return writer.uploaded.substr(offset, value.size()) == value;
      const bool is_of_floats = writer.type == floats_;
      if (writer.use == nullptr || IsSeenToChange(writer, offset, value.size()))
        return !is_of_floats;
      if (!is_of_floats && !AreAllKept(*writer.use)) return true;
    }
    return false;
  }

 private:
  static bool IsKept(const LaunchRecord& sample) { return sample.not_replayable_reason.empty(); }
  static bool AreAllKept(const UseRecord& use) {
    return use.samples.size() >= use.launches && std::ranges::all_of(use.samples, IsKept);
  }

  bool IsSeenToChange(const Writer& writer, uint64_t offset, size_t bytes) {
    return std::ranges::any_of(writer.use->samples, [&](const LaunchRecord& sample) {
      const MemoryRecord* const memory = MemoryOf(sample, writer.operand);
      if (memory == nullptr || !IsKept(sample) || memory->before == memory->after) return false;
      const uint64_t start = sample.arguments[writer.operand].offset + offset;
      return start < memory->bytes && DataOf(memory->before, *memory).substr(start, bytes) !=
                                          DataOf(memory->after, *memory).substr(start, bytes);
    });
  }

  std::string_view DataOf(const std::string& name, const MemoryRecord& memory) {
    return blobs_.try_emplace({name, memory.bytes}, *recording_, name, memory.bytes)
        .first->second.bytes();
  }

  std::vector<Writer> writers_;  // the latest first
  std::string floats_;           // their type
  const Recording* recording_;
  std::map<std::pair<std::string_view, uint64_t>, Blob> blobs_;
};

void MemoryTypes::NoteLaunch(const flow::Box& box, const UseRecord* use, size_t operand) {
  const MemoryRecord* const memory = use != nullptr ? MemoryOf(FirstOf(*use), operand) : nullptr;
  const std::string type = memory != nullptr ? memory->values : "";
  // A guess from a kernel that may only read the memory must not replace its writer's type.
  const bool is_doubtful = type.starts_with(worker::kCastPrefix) && !IsSeenToWrite(*use, operand);
  Set(box, is_doubtful && Of(box) != type ? "" : type);
  Add({box, WithoutLanes(WithoutCast(type)), use, operand});
}

void MemoryTypes::NoteCopy(const flow::Box& box, const std::string& type, bool is_typed) {
  if (is_typed) Set(box, type);
  Add({box, WithoutCast(type)});
}

void MemoryTypes::NoteUpload(const flow::Box& box, std::string_view content) {
  if (box.is_contiguous() && !content.empty()) Add({.box = box, .uploaded = content});
}

bool MemoryTypes::IsTyped(const flow::Box& box) const {
  return std::ranges::any_of(parts_, [&](const auto& part) {
    return part.first.first < box.end() && box.offset < part.first.second;
  });
}

std::string MemoryTypes::Of(const flow::Box& box) const {
  std::set<std::string> found;
  for (const auto& [range, type] : parts_) {
    if (range.first >= box.end() || box.offset >= range.second) continue;
    found.insert(type.starts_with('{') && !HoldsWholeStructs(box, range.first, type) ? "" : type);
  }
  return found.size() == 1 ? *found.begin() : "";
}

MayBeInteger MemoryTypes::IntegersIn(const flow::Box& box, const Recording& recording) const {
  const std::string type = Of(box);
  const std::string floats = WithoutCast(type);
  const auto is_of_floats = [&](const Writer& writer) { return writer.type == floats; };
  if (type == floats || std::ranges::all_of(writers_, is_of_floats)) return {};
  return [box, history = std::make_shared<History>(writers_, floats, recording)](
             size_t start, std::string_view value) {
    return history->MayBeInteger(PlaceIn(box, start), value);
  };
}

void MemoryTypes::Set(const flow::Box& box, const std::string& type) {
  std::erase_if(parts_, [&](const auto& entry) {
    return entry.first.first >= box.offset && entry.first.second <= box.end();
  });
  const std::string scalar = WithoutLanes(type);
  if (scalar.empty() || Of(box) != scalar) parts_[{box.offset, box.end()}] = scalar;
  if (parts_.size() > kMostTypedParts) parts_ = {{{0, UINT64_MAX}, Of({.row_bytes = UINT64_MAX})}};
}

void MemoryTypes::Add(Writer writer) {
  std::erase_if(writers_, [&](const Writer& earlier) {
    return earlier.use == writer.use && earlier.operand == writer.operand &&
           earlier.box.offset == writer.box.offset && earlier.box.end() == writer.box.end();
  });
  writers_.push_back(std::move(writer));
  if (writers_.size() <= kMostWriters) return;
  writers_[1] = {{.row_bytes = UINT64_MAX},
                 writers_[0].type == writers_[1].type ? writers_[0].type : ""};
  writers_.erase(writers_.begin());
}

}  // namespace clgate
