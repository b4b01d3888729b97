#include "gate/git/worktree.hpp"

#include <fmt/core.h>

#include <iostream>

#include "gate/git/submodules.hpp"
#include "gate/suites/listing.hpp"
#include "io/command_line.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"
#include "protocol/exit_code.hpp"

namespace clgate {

namespace fs = std::filesystem;

Suite BuildSuite(const std::string& command, const Suite& wanted) {
  const std::string root = RepositoryRoot(wanted.folder);
  if (command.empty() && !(Suite::NamesWorkloads(wanted.program) && fs::exists(wanted.program))) {
    throw UsageError(
        fmt::format("{} is no workload file or folder at {}. A suite must exist in both revisions, "
                    "and a binary needs --build",
                    fs::absolute(wanted.program).lexically_proximate(root).string(),
                    Git(root, {"rev-parse", "--short", "HEAD"})));
  }
  if (!command.empty()) std::cerr << "Building in " << root << ": " << command << '\n';
  Child shell({{"sh", "-c", "exec >&2\n" + command}, {}, wanted.folder}, Child::Role::kShown);
  if (const Ending ending = shell.Wait(); !ending.succeeded()) {
    throw std::runtime_error(fmt::format("{}, at {}, does not build: the command {}", root,
                                         Git(root, {"rev-parse", "--short", "HEAD"}),
                                         ending.Text()));
  }
  Suite suite = wanted.Found();
  static const Pattern kMark(R"(\{worktree\})");
  for (auto& [name, value] : suite.environment) value = kMark.ReplacedIn(value, root);
  return suite;
}

Worktree::Worktree(const std::string& commit) : repository_(RepositoryRoot()) {
  Git(repository_, {"worktree", "add", "--detach", root_, commit});
  try {
    FillSubmodules(root_, repository_);
  } catch (...) {
    Remove();
    throw;
  }
}

std::string Worktree::Bisect(std::vector<std::string> arguments) const {
  // A build may have edited tracked files, which would stop the next checkout.
  Git(root_, {"reset", "--hard", "--no-recurse-submodules"});
  EmptySubmodules(root_);
  arguments.insert(arguments.begin(), {"git", "-c", "submodule.recurse=false", "bisect"});
  Child git({arguments, {{"LC_ALL", "C"}}, root_}, Child::Role::kCaptured);
  const Ending ending = git.Wait();
  // It also fails when only skipped commits are left, which is an answer.
  if (!ending.succeeded() && git.Output().find("'skip'ped") == std::string::npos) {
    throw UsageError("git bisect " + ending.Text() + LogTail(git.Output() + git.Errors()));
  }
  FillSubmodules(root_, repository_);
  return std::string(Trim(git.Output()));
}

void Worktree::Remove() const noexcept {
  try {
    Git(repository_, {"worktree", "remove", "--force", root_});
  } catch (...) {
    std::cerr << "warning: a worktree's entry is left; remove it with: git worktree prune\n";
  }
}

fs::path Worktree::Counterpart(const fs::path& path) const {
  // Links inside the repository are not followed: the user's build folder may be one.
  fs::path inside = fs::absolute(path).lexically_normal().lexically_relative(repository_);
  if (*inside.begin() == "..") inside = fs::weakly_canonical(path).lexically_relative(repository_);
  return inside.empty() || *inside.begin() == ".." ? fs::absolute(path) : root_ / inside;
}

Suite Worktree::BuildSuite(const std::string& command, Suite wanted) const {
  wanted.program = Counterpart(wanted.program);
  wanted.folder = Counterpart(".");
  Suite suite = clgate::BuildSuite(command, wanted);
  if (!suite.workloads.empty() || HasFlag(suite.arguments, "--workload")) {
    RequireOwnInputs(suite);
  }
  return suite;
}

// Both sides would read the edited file, and the edit would pass unseen.
void Worktree::RequireOwnInputs(const Suite& suite) const {
  for (const fs::path& input : Listing::Of(suite).inputs) {
    const fs::path own = Counterpart(input);
    if (own == input || !fs::exists(own)) continue;
    throw UsageError(fmt::format(
        "the revision's workload reads {} from the working tree; name it by a relative path",
        input.string()));
  }
}

}  // namespace clgate
