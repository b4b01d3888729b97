#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gate/git/repository.hpp"
#include "gate/suites/suite.hpp"
#include "io/file.hpp"

namespace clgate {

// Runs the shell command here, with its output on standard error, and returns `wanted` with this
// checkout's root for each {worktree} in its environment. Throws when the build fails.
Suite BuildSuite(const std::string& command, const Suite& wanted);

// A temporary checkout of one commit of the current repository, with its submodules.
class Worktree {
 public:
  explicit Worktree(const std::string& commit);
  Worktree(const Worktree&) = delete;
  Worktree& operator=(const Worktree&) = delete;
  ~Worktree() { Remove(); }

  const std::filesystem::path& root() const { return root_; }

  // This checkout's counterpart of a path of the user's. A path outside the repository is its own.
  std::filesystem::path Counterpart(const std::filesystem::path& path) const;

  // As the free function does, in this checkout. The suite also runs here, beside its own data.
  Suite BuildSuite(const std::string& command, Suite wanted) const;

  // Runs `git bisect`, which may move this checkout to another commit, and returns git's answer.
  std::string Bisect(std::vector<std::string> arguments) const;

 private:
  void Remove() const noexcept;
  void RequireOwnInputs(const Suite& suite) const;

  TemporaryFolder folder_;
  std::filesystem::path root_ = folder_.path() / "worktree";
  std::filesystem::path repository_;
};

}  // namespace clgate
