#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/git/source_state.hpp"
#include "gate/suites/listing.hpp"

namespace clgate {

// The code that gave some of a baseline's figures. A baseline has one for each time that it was
// saved and that still has cases.
struct Origin {
  std::set<std::string> cases = {};  // the first also has those that no other names
  std::string commit = {};
  bool is_dirty = false;
  std::optional<SourceState> sources = {};  // none from outside git
  std::string inputs = {};                  // for workload files, a hash of all that they read

  // Of the working tree, as it is now.
  static Origin Capture(const Listing& listing, const std::filesystem::path& baseline);

  // The same for the same code; "" where the baseline does not tell its code.
  std::string Id() const;
};

// It does not depend on where the files are, or on their line endings.
std::string HashOfInputs(const Listing& listing);

// At least one, oldest first. Throws for a context of another shape.
std::vector<Origin> OriginsIn(const Json& context);
void WriteOrigins(const std::vector<Origin>& origins, Json& context);

}  // namespace clgate
