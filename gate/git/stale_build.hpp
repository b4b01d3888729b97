#pragma once

#include "gate/suites/loaded_files.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// Throws UsageError if a source file of the current repository is newer than all that the suite was
// built into. It passes any suite that clgate has built.
//
// A header or a kernel may be read while the suite runs, and then needs no build. So those count
// only where `loaded` is known, and says that the suite has not read them.
void RequireUpToDate(const Suite& suite, const LoadedFiles& loaded = {});

}  // namespace clgate
