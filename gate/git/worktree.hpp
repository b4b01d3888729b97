#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gate/git/repository.hpp"
#include "gate/suites/loaded_files.hpp"
#include "io/file.hpp"

namespace clgate {

// Runs the build command in the working tree, with its output on standard error, and finds the
// suite that `wanted` names. With no command, the suite must be newer than its sources. Each
// {worktree} in its environment becomes the checkout's root. A program that is to be recorded is
// recorded.
Suite BuildHere(const std::string& command, const Suite& wanted);

// A temporary checkout of one commit of the current repository, with its submodules.
class Worktree {
 public:
  // `changes` replace or add files. One with no mode deletes its file.
  explicit Worktree(const std::string& commit, const std::vector<TreeEntry>& changes = {});
  Worktree(const Worktree&) = delete;
  Worktree& operator=(const Worktree&) = delete;
  ~Worktree() { Remove(); }

  const std::filesystem::path& root() const { return root_; }

  // This checkout's counterpart of a path of the user's. A path outside the repository is its own.
  std::filesystem::path Counterpart(const std::filesystem::path& path) const;

  // As BuildHere does, in this checkout. The suite also runs here, beside its own data.
  // Throws UsageError for workload files that lack an input here, or read one of the working tree.
  Suite BuildSuite(const std::string& command, Suite wanted) const;

  // The same check for any other suite, once it has run here and in the working tree.
  void RequireOwnFiles(const LoadedFiles& here, const LoadedFiles& in_working_tree,
                       bool has_failed) const;

  // Throws UsageError for a suite that has run or read no file of this checkout.
  void RequireSomethingOfOwn(const Suite& suite, const LoadedFiles& loaded) const;

  // Runs `git bisect`, which may move this checkout to another commit, and returns git's answer.
  std::string Bisect(std::vector<std::string> arguments) const;

  // Keeps what was built here, so that the next build is quick.
  void MoveTo(const std::string& commit) const;

 private:
  // Whether the file is the working tree's, and differs from this checkout's.
  bool HasBeenEdited(const std::filesystem::path& file) const;
  bool IsInstalled(const Suite& wanted) const;
  void Leave() const;
  void Apply(const TreeEntry& change) const;
  void Remove() const noexcept;

  void RequireOwnInputs(const Suite& suite) const;
  void RequireNotOfWorkingTree(const std::filesystem::path& read) const;
  void RequireTrackedIfAbsent(const std::filesystem::path& in_working_tree) const;

  TemporaryFolder folder_;
  std::filesystem::path root_ = std::filesystem::canonical(folder_.path()) / "worktree";
  std::filesystem::path repository_;
};

}  // namespace clgate
