#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A flow is the log of every command by which a process creates, moves or computes device data.
// The recorder has a copy of this code, so it uses the standard library alone.
namespace clgate::flow {

// An upload of up to this size is always kept. It may be a struct of which only a part is random.
inline constexpr uint64_t kMostBytesOfStruct = 256;

// Rows of bytes in one buffer, image or block of SVM. An image counts as its packed pixels.
struct Box {
  uint64_t memory = 0;  // its number in the flow, from 1; 0 for one that the recorder does not know
  uint64_t offset = 0;
  uint64_t row_bytes = 0;
  uint64_t rows = 1, row_pitch = 0;
  uint64_t slices = 1, slice_pitch = 0;

  uint64_t bytes() const { return row_bytes * rows * slices; }
  uint64_t end() const {
    return offset + (slices - 1) * slice_pitch + (rows - 1) * row_pitch + row_bytes;
  }
  bool is_contiguous() const { return end() - offset == bytes(); }

  // Calls `take` with the offset and the length of each contiguous part, in order.
  template <typename Take>
  void ForEachPart(Take take) const {
    if (is_contiguous()) return take(offset, bytes());
    for (uint64_t row = 0; row < rows * slices; ++row)
      take(offset + row / rows * slice_pitch + row % rows * row_pitch, row_bytes);
  }
};

struct Operand {
  enum class Kind : uint8_t {
    kNull,
    kMemory,
    kLocal,  // the box has only its size
    kValue,
    kSampler,   // the value is three cl_uint: normalized, addressing and filter
    kIndirect,  // SVM that a kernel reaches through pointers
  };

  Kind kind = Kind::kMemory;
  Box box = {};
  std::string_view value = {};
};

// The `sizes` of a step that creates an image. The first three are OpenCL's codes. An image over a
// buffer is no memory of its own, and has these as the value of each operand that it is.
enum ImageSize : size_t {
  kImageType,
  kOrder,
  kChannel,
  kPixelBytes,
  kWidth,
  kHeight,
  kDepth,
  kRowPitch
};

// The `sizes` of a step that reads into the program's own memory: what that does to the host.
enum ReadEffect : size_t {
  kOverwrittenInput,   // the bytes of an upload's source that it lands on, if that was intact
  kOverwrittenResult,  // the same, of a download from another place
  kHostPitch,          // of its rows, where that is not the device's
  kIsBlocking,
  kKindsOfReadEffect
};

// One command. Its first operand is the memory that it writes or downloads, except in a launch.
struct Step {
  enum class Kind : uint8_t {
    kCreate,  // `sizes` is empty, or describes an image
    kImport,  // the same, of memory that comes with data of its own
    kUpload,
    kDownload,
    kUpdate,   // a map for writing that shows the old data, which may serve only to upload
    kView,     // what the host can see of host-backed or fine-grained memory, after a wait
    kFill,     // the value of the operand is the pattern
    kCopy,     // the second operand is the source
    kLaunch,   // `sizes` has the global sizes, the local ones or zeros, and the offsets
    kContent,  // the data of a transfer that did not block
    kRepeat,   // a launch that is the same as an earlier one. It has only `earlier_step`.
    kWait,     // for the device, and not for a download
    kWatch,    // the host can use this memory without a command
  };

  Kind kind = Kind::kCreate;
  std::vector<Operand> operands = {};
  std::vector<uint64_t> sizes = {};
  uint64_t use = 0, program = 0;  // of a launch: its use, and a hash of its program
  uint64_t thread = 0,
           host = 0;  // who asked for it, and a transfer's address, or 0 for an upload in place
  uint64_t earlier_step = 0;  // the number of the step that this one completes or repeats, from 1
  std::string_view digest = {};   // of a transfer's data. It has none if the host never saw that.
  std::string_view content = {};  // the data itself, if it is kept and no earlier step has it

  const Box& box() const { return operands.at(0).box; }
  bool is_download() const { return kind >= Kind::kDownload && kind <= Kind::kView; }
};

// Appends the step to `log`, up to its content, which must follow. Numbers are LEB128.
void AppendHead(const Step& step, std::string& log);

// Takes one step from the start of `log`, and points into that. Throws if it is damaged.
Step TakeStep(std::string_view& log);

}  // namespace clgate::flow
