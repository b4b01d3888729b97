#pragma once

#include <optional>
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

// The relative error that one launch's floats may have.
inline constexpr double kDefaultTolerance = 1e-5;

// Data that other data is held to: halves, floats and doubles within the tolerance, and all else
// exactly. This is stricter than a replay's check, which decides whatever this cannot confirm.
class ExpectedData {
 public:
  ExpectedData(std::string_view bytes, const std::string& type, double tolerance);

  // The place in `actual`, which stands for the expected bytes from `offset` on.
  std::optional<size_t> FirstDifference(std::string_view actual, size_t offset = 0) const;
  // "element 7 is 0, expected 1.5", for data of the same size.
  std::string DifferenceText(std::string_view actual, size_t offset) const;

 private:
  std::string_view bytes_;
  double tolerance_;
  size_t float_bytes_ = 0;
  std::string type_;
  double typical_ = 0;
};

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
