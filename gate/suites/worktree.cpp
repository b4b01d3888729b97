#include "gate/suites/worktree.hpp"

#include <iostream>

#include "io/text.hpp"
#include "protocol/exit_code.hpp"

namespace clgate {

namespace fs = std::filesystem;

std::string Git(const fs::path& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "git");
  Child git({arguments, {{"LC_ALL", "C"}}, folder}, Child::Role::kCaptured);
  if (const Ending ending = git.Wait(); !ending.succeeded()) {
    throw UsageError(ShellLine(arguments) + " " + ending.Text() + LogTail(git.Errors()));
  }
  return std::string(Trim(git.Output()));
}

std::string CommitOf(const std::string& revision) {
  return Git(".", {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
}

Ending Build(const std::string& command, const fs::path& folder) {
  std::cerr << "Building in " << folder.string() << ": " << command << '\n';
  return Child({{"sh", "-c", "exec >&2\n" + command}, {}, folder}, Child::Role::kShown).Wait();
}

Environment InWorktree(Environment environment, const fs::path& root) {
  constexpr std::string_view kMark = "{worktree}";
  for (auto& [name, value] : environment) {
    for (size_t at = value.find(kMark); at != std::string::npos;
         at = value.find(kMark, at + root.string().size())) {
      value.replace(at, kMark.size(), root.string());
    }
  }
  return environment;
}

Worktree::Worktree(const std::string& commit)
    : repository_(Git(".", {"rev-parse", "--show-toplevel"})) {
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

}  // namespace clgate
