#include "gate/git/submodules.hpp"

#include <fmt/format.h>

#include "gate/git/repository.hpp"
#include "io/error.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

void FetchSubmodule(const fs::path& checkout, const TreeEntry& submodule) {
  try {
    Git(checkout, {"--literal-pathspecs", "submodule", "update", "--init", "--checkout",
                   "--recursive", "--", submodule.path});
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("the submodule {} is needed at commit {:.10}, which is not here: {}",
                    submodule.path, submodule.object, error.what()));
  }
}

}  // namespace

void FillSubmodules(const fs::path& checkout, const fs::path& working_tree) {
  for (const TreeEntry& entry : IndexOf(checkout)) {
    const fs::path users_copy = working_tree / entry.path;
    if (!entry.is_submodule() || (fs::is_directory(users_copy) && fs::is_empty(users_copy)))
      continue;
    // Without a .git of its own, git would answer for the repository around it.
    if (!fs::exists(users_copy / ".git") || !AskGit(users_copy, {"cat-file", "-e", entry.object})) {
      FetchSubmodule(checkout, entry);
      continue;
    }
    // A clone, since a worktree would leave an entry in the user's submodule.
    Git(checkout, {"clone", "--quiet", "--shared", "--no-checkout", "--", users_copy, entry.path});
    Git(checkout / entry.path, {"checkout", "--quiet", "--detach", entry.object});
    FillSubmodules(checkout / entry.path, users_copy);
  }
}

void EmptySubmodules(const fs::path& checkout) {
  for (const TreeEntry& entry : IndexOf(checkout)) {
    if (!entry.is_submodule()) continue;
    fs::remove_all(checkout / entry.path);
    fs::create_directories(checkout / entry.path);
  }
}

}  // namespace clgate
