#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "gate/suites/loaded_files.hpp"

// The copies of the builds that produced a baseline, in a folder beside it that git ignores.
namespace clgate {

// A suite cannot be kept by its nature, as a script cannot. A baseline is whole without it.
class NotKeepable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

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

  // The same for the program behind a recording. Null where that cannot run as it did.
  std::shared_ptr<const Suite> ProgramInPlaceOf(const Suite& current) const;

  // Whether the file at this real path is known to be as it was when the build was kept.
  bool Covers(const std::filesystem::path& file) const;
};

// Oldest first. None when the baseline is not the one that they produced.
std::vector<KeptBuild> KeptBuildsOf(const std::filesystem::path& baseline);

// The next state of a baseline's kept suite. What is kept today stays as it is until Commit.
class KeptSuiteDraft {
 public:
  // It starts with these builds, which are kept already.
  KeptSuiteDraft(const std::filesystem::path& baseline, std::vector<KeptBuild> earlier);

  void Add(KeptBuild kept) { builds_.push_back(std::move(kept)); }
  // Copies the suite, with the project's files of `loaded`. Throws NotKeepable, or for a failed
  // write.
  void Add(const Suite& suite, const LoadedFiles& loaded, const std::set<std::string>& cases,
           const std::string& origin);

  // Ties the builds to a baseline with this text, and removes all others. It calls `first` once
  // nothing is left to write, and before it changes anything.
  void Commit(
      const std::string& baseline_text, const std::function<void()>& first = [] {});

 private:
  std::filesystem::path baseline_;
  TemporaryFolder drafts_;
  std::vector<KeptBuild> builds_;
};

void WarnOfUnkeptSuite(const std::exception& cause);

// The machines for which a suite has been kept beside `baseline`: those that this checkout has run
// on.
std::vector<std::string> KeptMachines(const std::filesystem::path& baseline);

}  // namespace clgate
