#pragma once

#include <array>

#include "gate/suites/loaded_files.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// Throws UsageError if two suites from different checkouts use one file that a build has written,
// such as a program in a folder outside the repository. The later build has then replaced the
// other side's code. Before the suites have run, only their programs and libraries are known.
void RequireSeparateBuilds(const Suite& base, const Suite& next,
                           const std::array<LoadedFiles, 2>& loaded = {});

// A file of one side's that the other's build has written since, so that the side cannot run again.
std::optional<std::filesystem::path> FindOverwrittenFile(const Suite& base, const Suite& next);

// All that the suite is known to run or read, by the real paths.
std::set<std::filesystem::path> FilesOf(const Suite& suite, const LoadedFiles& loaded);

}  // namespace clgate
