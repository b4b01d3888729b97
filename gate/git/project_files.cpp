#include "gate/git/project_files.hpp"

#include <algorithm>

#include "gate/git/repository.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/listing.hpp"
#include "io/file.hpp"

namespace clgate {

namespace fs = std::filesystem;

ProjectFiles::ProjectFiles(const Suite& suite)
    : folders_{fs::canonical(
          AskGit(suite.folder, {"rev-parse", "--show-toplevel"}).value_or(suite.folder))},
      home_(fs::weakly_canonical(suite.Variable("HOME"))) {
  if (suite.workloads.empty()) folders_.push_back(fs::canonical(suite.program).parent_path());
  if (suite.machine) {
    for (const fs::path& named : suite.workloads)
      folders_.push_back(fs::is_directory(named) ? fs::canonical(named)
                                                 : fs::canonical(named).parent_path());
  }
  if (suite.record || suite.machine) return;
  for (const fs::path& file : Listing::Of(suite).workloads)
    folders_.push_back(fs::canonical(file).parent_path());
}

bool ProjectFiles::Contains(const fs::path& file) const {
  const fs::path real = fs::weakly_canonical(file);
  // A project may lie right in the home folder, whose hidden files are still the user's.
  const bool is_hidden_at_home =
      IsInside(real, home_) && real.lexically_relative(home_).string().starts_with('.');
  return std::ranges::any_of(folders_, [&](const fs::path& folder) {
    return IsInside(real, folder) && !(is_hidden_at_home && IsInside(home_, folder));
  });
}

void KeepFile(const fs::path& from, const fs::path& to, bool is_code) {
  CreateFolder(to.parent_path());
  StoreFile(to, is_code ? MovableCopy(from) : ReadFile(from));
  fs::permissions(to, fs::status(from).permissions() & fs::perms::all);
}

}  // namespace clgate
