#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "gate/suites/loaded_files.hpp"

// The copies of the builds that produced a baseline, in a folder beside it that git ignores.
namespace clgate {

struct KeptBuild {
  std::filesystem::path folder;   // named for the hash of what it holds
  std::filesystem::path program;  // none when the suite was workload files
  std::vector<std::filesystem::path> workloads;
  std::set<std::string> cases;   // the first build also serves those that no other names
  std::string origin;            // the Id of its code in the baseline
  std::filesystem::path ran_in;  // for a program that reads files, which are kept too

  // This build in place of `current`, with the same arguments. Throws when it would load a library
  // that is not its own copy: that one may have been rebuilt, and would hide a slowdown.
  Suite InPlaceOf(Suite current) const;
};

// Oldest first. None when the baseline is not the one that they produced.
std::vector<KeptBuild> KeptBuildsOf(const std::filesystem::path& baseline);

// Copies the suite, with the files of `loaded` that it reads. Throws when it cannot be kept.
KeptBuild CopyBuild(const Suite& suite, const LoadedFiles& loaded,
                    const std::filesystem::path& baseline);

void AddBuild(KeptBuild build, std::vector<KeptBuild>& builds);

// Ties these builds to the baseline as it is now, and removes all others.
void KeepOnly(const std::vector<KeptBuild>& in_use, const std::filesystem::path& baseline);

// A baseline is whole without its suite, so a failure to keep that only warns.
void TryToKeep(const std::function<void()>& keep);

// The machines for which a suite has been kept beside `baseline`: those that this checkout has run
// on.
std::vector<std::string> KeptMachines(const std::filesystem::path& baseline);

}  // namespace clgate
