#pragma once

#include <string>
#include <string_view>

namespace clgate {

struct ScalarLoops {
  size_t count = 0;
  std::string first_reason = {};  // empty where the compiler gives none
};

// The loops that LLVM has tried in vain to vectorise, by the remarks that PoCL has printed.
ScalarLoops ScalarLoopsIn(std::string_view remarks);

}  // namespace clgate
