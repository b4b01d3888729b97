#pragma once

#include "gate/suites/loaded_files.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// By its name, whether a build may read the file.
bool IsSourceFile(const std::filesystem::path& file);

// Throws UsageError if a source file of the current repository is newer than the binary of the
// suite that it goes into. It passes any suite that clgate has built.
//
// A header or a kernel may be read while the suite runs, and then needs no build. So those count
// only where `loaded` is known, and says that the suite has not read them.
void RequireUpToDate(const Suite& suite, const LoadedFiles& loaded = {});

}  // namespace clgate
