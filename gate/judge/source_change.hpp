#pragma once

#include <functional>

#include "gate/model/plan.hpp"

namespace clgate {

struct SourceLine {
  std::string place;  // as "blur.cl:12"
  std::string text;   // without comments
  bool is_in_kernel = false;
  bool is_reached = true;  // the kernel may depend on it
};

// Gives the line of the user's own files that one of a program's lines came from, if it can.
using FindOrigin =
    std::function<std::optional<SourceLine>(const std::vector<SourceLine>&, size_t index)>;

struct SourceText {
  std::string text;  // with #line marks
  FindOrigin find_origin = {};
};

// A sentence for each line that only one of two sources has, up to a few, and then for the rest.
// The lines of `kernel` come first, and those that it cannot reach are left out.
std::vector<std::string> ChangedLines(const BothSides<SourceText>& sides,
                                      const std::string& kernel);

}  // namespace clgate
