#pragma once

#include <string>
#include <vector>

namespace clgate {

// A sentence for each line that only one of two sources has, up to a few, and then for the rest.
// The lines of `kernel` come first. The sources name their files in #line marks.
std::vector<std::string> ChangedLines(const std::string& base, const std::string& next,
                                      const std::string& kernel);

}  // namespace clgate
