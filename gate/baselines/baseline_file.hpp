#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "gate/results/setup.hpp"
#include "gate/suites/suite.hpp"
#include "protocol/selection.hpp"

// A baseline is the result file of `clgate run`, named for its machine.
namespace clgate {

// Throws UsageError for a name that is not a plain file name.
std::filesystem::path BaselinePath(const std::filesystem::path& folder, const std::string& machine);
// That of this machine, which may still have the name that the first release gave it.
std::filesystem::path BaselinePath(const std::filesystem::path& folder, const Setup& setup);

// Stands for what programs have read of the standard input so far, or is "".
std::string DigestOfInput();

// Drops what would tie a committed file to one host or checkout.
Json AsBaseline(Json results);

// The suite with the baseline's arguments ahead of its own, which outrank them, and with a spacer
// and brief sampling only if the baseline has them.
Suite AsRecorded(Suite suite, const Json& baseline);

// Throws UsageError unless the program has the arguments of its own that the baseline was saved
// with. Those are private, so the baseline has only their digest, and cannot supply them.
void RequireSameArguments(const Suite& suite, const Json& baseline, const std::string& source);

struct Replacement {
  std::set<std::string> cases;  // that were replaced, added or dropped
  bool is_whole = false;        // no old figure is left
};

// Takes the cases that `filter` admits from `fresh`. Throws UsageError when that would mix figures
// that cannot be compared.
Replacement ReplaceCases(Json& baseline, const Json& fresh, const Filter& filter);

}  // namespace clgate
