#include "gate/git/submodules.hpp"

#include <fmt/format.h>

#include "gate/git/repository.hpp"
#include "io/error.hpp"
#include "io/file.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

// Makes `folder` a repository that reads the objects of `source`, and has its tags and origin.
// A worktree would leave an entry in `source`. A clone would lack the commits of a shallow source
// that are on no branch, and would not be told of an exception for another user's repository.
void ShareRepository(const fs::path& source, const fs::path& folder, const std::string& head) {
  const auto in_source = [&](const std::string& name) -> fs::path {
    return Git(source, {"rev-parse", "--path-format=absolute", "--git-path", name});
  };
  CreateFolder(folder);
  Git(folder,
      {"init", "--quiet",
       "--template=", "--object-format=" + Git(source, {"rev-parse", "--show-object-format"})},
      {{"GIT_DEFAULT_REF_FORMAT", "files"}});
  const fs::path own = folder / ".git";
  WriteFile(own / "objects/info/alternates", in_source("objects").string() + '\n');
  if (const fs::path shallow = in_source("shallow"); fs::exists(shallow))
    WriteFile(own / "shallow", ReadFile(shallow));
  const std::string tags =
      Git(source, {"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"});
  if (!tags.empty()) WriteFile(own / "packed-refs", tags + '\n');
  WriteFile(own / "HEAD", head + '\n');
  // The addresses of its own submodules may be relative to this one.
  Git(folder, {"config", "remote.origin.url",
               AskGit(source, {"config", "remote.origin.url"}).value_or(source.string())});
}

// The user's repository writes the files, since its settings tell how to fetch those that a partial
// clone lacks, and which ones a sparse checkout leaves out. Its own index is not touched.
void CopySubmodule(const fs::path& users_copy, const fs::path& folder, const std::string& commit) {
  ShareRepository(users_copy, folder, commit);
  Git(users_copy,
      {"-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "index.sparse=false",
       "read-tree", "--reset", "-u", "--no-recurse-submodules", commit},
      {{"GIT_WORK_TREE", folder}, {"GIT_INDEX_FILE", folder / ".git/index"}});
}

// A submodule that was never initialized is an empty folder. One that a sparse checkout excludes
// has no folder, in either tree.
bool IsLeftOut(const fs::path& users_copy, const fs::path& folder) {
  return fs::is_directory(users_copy) ? fs::is_empty(users_copy) : !fs::exists(folder);
}

}  // namespace

void FillSubmodules(const fs::path& checkout, const fs::path& working_tree) {
  for (const TreeEntry& entry : IndexOf(checkout)) {
    if (!entry.is_submodule()) continue;
    const fs::path users_copy = working_tree / entry.path;
    const fs::path folder = fs::absolute(checkout / entry.path);
    if (IsLeftOut(users_copy, folder)) continue;
    // Without a .git of its own, git would answer for the repository around it.
    const bool is_here =
        fs::exists(users_copy / ".git") && AskGit(users_copy, {"cat-file", "-e", entry.object});
    try {
      if (is_here) {
        CopySubmodule(users_copy, folder, entry.object);
      } else {
        Git(checkout, {"--literal-pathspecs", "submodule", "update", "--init", "--checkout",
                       "--recursive", "--", entry.path});
      }
    } catch (const UsageError& error) {
      throw UsageError(fmt::format(
          "the submodule {} is needed at commit {:.10}, which {}: {}", entry.path, entry.object,
          is_here ? "cannot be checked out" : "is not here", error.what()));
    }
    if (is_here) FillSubmodules(folder, users_copy);
  }
}

void EmptySubmodules(const fs::path& checkout) {
  for (const TreeEntry& entry : IndexOf(checkout)) {
    if (entry.is_submodule() && fs::remove_all(checkout / entry.path) > 0)
      fs::create_directories(checkout / entry.path);
  }
}

}  // namespace clgate
