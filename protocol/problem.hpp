#pragma once

#include <string>

#include "io/private_text.hpp"

namespace clgate {

// Why a case has no result that can be trusted. Code decides by these fields, and only Worded turns
// them into a sentence.
struct Problem {
  enum class Kind {
    kFailure,      // any other, such as an OpenCL error
    kWrongOutput,  // the case ran, and left a wrong value
    kStrayWrite,   // it wrote outside its buffers
    kCrash,
    kTimeout,
    kUnrunnable,  // it does not build, or its work-groups do not divide its range
    kMistake,     // in a workload file, or in another thing that the user has given
  };

  Kind kind = Kind::kFailure;
  std::string detail = {};  // such as "out[7] is 0, expected 1.5", or "exited with code 1"

  // Of a wrong output.
  bool is_against_base = false;  // the base has given the expected values
  bool is_unwritten = false;     // the first wrong value is still poison
  bool has_implied_check = false;
  std::string passing_relative = {}, passing_absolute = {};  // a tolerance that would pass, if any
  // A buffer of an unknown type, and the type as which it would pass.
  std::string untyped_buffer = {}, passing_type = {};

  PrivateText log = {};  // the last output of a suite that has died

  bool is_wrong_result() const { return kind == Kind::kWrongOutput || kind == Kind::kStrayWrite; }
};

// The detail of a wrong output. `first` and `worst` each describe one element.
std::string MismatchText(const std::string& first, const std::string& worst, size_t bad,
                         size_t all);

// Rounded up to two digits, so that it still passes as it is printed.
std::string ToleranceText(double needed);

// The relative tolerance that would pass a recorded launch, or 0 unless its errors are as small as
// those of rounding.
double RoundingToleranceOf(const Problem& problem);

// The advice differs: the user of a recorded program has flags, and no workload file to edit.
enum class Audience { kAuthorOfCase, kUserOfRecording };

std::string Worded(const Problem& problem, Audience audience = Audience::kAuthorOfCase);

// The sentences that follow the detail of a wrong output, each behind a blank.
std::string AdviceOnOutput(const Problem& problem, Audience audience = Audience::kAuthorOfCase);

// Why a case's output or time was not compared with the base's. Such a case never passes.
enum class NotCompared {
  kNoBase,
  kOtherBits,           // stored figures have only a hash of the output
  kOtherBitsUnchecked,  // a fixture that checks nothing has only a hash, too
  kRepairedUnchecked,
  kDoubtfulBase,
  kFigureNotPrinted,
};

std::string Worded(NotCompared cause);

}  // namespace clgate
