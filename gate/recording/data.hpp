#pragma once

#include <string>

#include "gate/recording/recording.hpp"

// What can be told from a recording's data files.
namespace clgate {

// The element type for a check of what the launch leaves in this buffer. `declared` is the
// parameter's, or "" where that is a struct, a typedef or unknown. Then only data that looks like
// floating-point numbers gets a tolerance.
std::string ElementTypeOf(const MemoryRecord& memory, const std::string& declared,
                          const Recording& recording);

bool IsFloating(const std::string& type);

// Of "float4", or 0 for a type that is unknown.
size_t BytesOf(const std::string& type);

// Stores the bytes in the folder's data/, and returns their name.
std::string AddData(std::string_view bytes, const std::filesystem::path& folder);

// Compares the data of two recordings.
class DataComparer {
 public:
  // `files` finds those of both. A `tolerance` of 0 is the default one.
  DataComparer(const Recording& files, double tolerance);

  // Whether the second ends with the first's content, within the tolerance if that is of floats.
  bool EndsAlike(const MemoryRecord& expected, const MemoryRecord& actual) const;

 private:
  const Recording* files_;
  double tolerance_;
};

}  // namespace clgate
