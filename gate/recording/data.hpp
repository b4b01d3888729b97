#pragma once

#include <memory>

#include "gate/recording/expected_data.hpp"
#include "gate/recording/recording.hpp"

// What can be told from a recording's data files.
namespace clgate {

// The content of a memory before or after a launch. It is read only as far as it is used.
class Blob {
 public:
  // `name` is that of a data file, or none for `bytes` zeros.
  Blob(const Recording& recording, const std::string& name, size_t bytes);

  std::string_view bytes() const { return file_ ? file_->bytes() : zeros_; }

 private:
  std::unique_ptr<MappedFile> file_;
  std::string zeros_;
};

// The type as which a replay checks what the launch leaves in this buffer. That is a plain type
// that fits its `values`, or else one that is compared exactly.
std::string ReplayTypeOf(const MemoryRecord& memory, const Recording& recording);

// Compares the data of two recordings.
class DataComparer {
 public:
  // `files` finds those of both. A `tolerance` of 0 is the default one.
  DataComparer(const Recording& files, double tolerance) : files_(&files), tolerance_{tolerance} {}

  // Whether the second ends with the first's content, within the tolerance if that is of floats.
  bool EndsAlike(const MemoryRecord& expected, const MemoryRecord& actual) const;

 private:
  const Recording* files_;
  FloatTolerance tolerance_;
};

}  // namespace clgate
