#include "gate/suites/worktree.hpp"

#include <fmt/core.h>

#include <iostream>

#include "gate/suites/worker_process.hpp"
#include "io/command_line.hpp"
#include "io/text.hpp"
#include "protocol/exit_code.hpp"
#include "protocol/pattern.hpp"

namespace clgate {

namespace fs = std::filesystem;

namespace {

std::string RootOf(const fs::path& folder) { return Git(folder, {"rev-parse", "--show-toplevel"}); }

}  // namespace

std::string Git(const fs::path& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "git");
  Child git({arguments, {{"LC_ALL", "C"}}, folder}, Child::Role::kCaptured);
  if (const Ending ending = git.Wait(); !ending.succeeded()) {
    throw UsageError(ShellLine(arguments) + " " + ending.Text() + LogTail(git.Errors()));
  }
  return std::string(Trim(git.Output()));
}

std::string CommitOf(const std::string& revision) {
  const std::string root = RootOf(".");
  try {
    return Git(".", {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
  } catch (const UsageError&) {
    throw UsageError(fmt::format("'{}' names no commit in {}", revision, root));
  }
}

Suite BuildSuite(const std::string& command, const Suite& wanted) {
  const std::string root = RootOf(wanted.folder);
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
  Suite suite = Suite::Find(wanted.program, wanted.arguments);
  suite.environment = wanted.environment;
  suite.folder = wanted.folder;
  static const Pattern kMark(R"(\{worktree\})");
  for (auto& [name, value] : suite.environment) value = kMark.ReplacedIn(value, root);
  return suite;
}

Worktree::Worktree(const std::string& commit) : repository_(RootOf(".")) {
  Git(repository_, {"worktree", "add", "--detach", root_, commit});
}

Worktree::~Worktree() {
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
  if (!suite.workloads.empty() ||
      WithoutFlags(suite.arguments, {"--workload"}) != suite.arguments) {
    RequireOwnInputs(suite);
  }
  return suite;
}

// Both sides would read the edited file, and the edit would pass unseen.
void Worktree::RequireOwnInputs(const Suite& suite) const {
  for (const fs::path& input : Listing::Of(suite).Inputs()) {
    const fs::path own = Counterpart(input);
    if (own == input || !fs::exists(own)) continue;
    throw UsageError(fmt::format(
        "the revision's workload reads {} from the working tree; name it by a relative path",
        input.string()));
  }
}

}  // namespace clgate
