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

// Whether the second ends with the first's content, within the default tolerance of its type.
bool EndsAlike(const MemoryRecord& expected, const MemoryRecord& actual,
               const Recording& recording);

}  // namespace clgate
