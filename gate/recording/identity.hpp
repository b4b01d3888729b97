#pragma once

#include "gate/suites/loaded_files.hpp"

namespace clgate {

// A hash that two programs share only if nothing that they run or read differs. It is "" where
// `loaded` cannot show that: what a second program does is not all seen, and a file that the
// program rewrites is not the same in the next run.
std::string IdentityOf(const Suite& program, const LoadedFiles& loaded);

}  // namespace clgate
