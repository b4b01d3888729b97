#pragma once

#include <string>
#include <vector>

#include "io/json_text.hpp"

// What stands in published files for a program's arguments and the values of variables.
namespace clgate {

// Such as "digest:3fa9". It shows that a value has changed, and has too few digits to confirm a
// guess at it. A digest is its own digest.
std::string DigestOf(const std::string& value);

// A suite's arguments, in two parts.
struct SuiteArguments {
  // Flags of clgate's suites and of Google Benchmark, which choose cases and how they are measured.
  std::vector<std::string> known = {};
  // All others. They are the program's own, and may be secret.
  std::vector<std::string> own = {};

  // Another program may have its own use for a flag of clgate's suites, such as --seed.
  static SuiteArguments Of(const std::vector<std::string>& words, bool is_clgate_suite);
};

// Replaces all that is private in a result's context by digests. A second call changes nothing.
void Redact(Json& context);

inline constexpr const char* kInputDigest = "input_digest";
// The keys of a redacted context for a suite's own arguments, and for a recorded program's.
inline constexpr const char* kArgumentsDigest = "arguments_digest";
inline constexpr const char* kProgramArgumentsDigest = "program_arguments_digest";

}  // namespace clgate
