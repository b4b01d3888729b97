#include "gate/git/repository.hpp"

#include <fmt/format.h>

#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"

namespace clgate {

namespace fs = std::filesystem;

std::string Git(const fs::path& folder, std::vector<std::string> arguments,
                Environment environment) {
  arguments.insert(arguments.begin(), "git");
  environment["LC_ALL"] = "C";
  Child git({arguments, environment, folder}, Child::Role::kCaptured);
  if (const Ending ending = git.Wait(); !ending.succeeded()) {
    throw UsageError(ShellLine(arguments) + " " + ending.Text() + LastLines(git.errors().Whole()));
  }
  std::string output = git.output().Whole();
  if (output.ends_with('\n')) output.pop_back();
  return output;
}

std::optional<std::string> AskGit(const fs::path& folder, std::vector<std::string> arguments) {
  try {
    return Git(folder, std::move(arguments));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::vector<std::string> GitList(const fs::path& folder, std::vector<std::string> arguments) {
  const std::string output = Git(folder, std::move(arguments));
  const std::vector<std::string_view> entries = Split(output, '\0');
  return {entries.begin(), entries.end() - 1};
}

fs::path RepositoryRoot(const fs::path& folder) {
  return Git(folder, {"rev-parse", "--show-toplevel"});
}

std::string CommitOf(const std::string& revision) {
  const fs::path root = RepositoryRoot();
  if (const std::optional<Commit> commit = FindCommit(revision)) return commit->id;
  throw UsageError(fmt::format("'{}' names no commit in {}", revision, root.string()));
}

namespace {

// Each line has three words, of which the first is the mode, and after a tab the path.
std::vector<TreeEntry> EntriesIn(const std::vector<std::string>& lines, size_t object_word) {
  std::vector<TreeEntry> entries;
  for (const std::string& line : lines) {
    const size_t tab = line.find('\t');
    const std::vector<std::string_view> words = Split(std::string_view{line}.substr(0, tab), ' ');
    entries.push_back(
        {std::string(words.at(0)), std::string(words.at(object_word)), line.substr(tab + 1)});
  }
  return entries;
}

}  // namespace

std::vector<TreeEntry> TreeOf(const fs::path& root, const std::string& commit) {
  return EntriesIn(GitList(root, {"ls-tree", "-r", "-z", commit}), 2);
}

std::vector<TreeEntry> IndexOf(const fs::path& root) {
  return EntriesIn(GitList(root, {"ls-files", "--stage", "-z"}), 1);
}

std::optional<Commit> FindCommit(const std::string& revision) {
  const std::string answer =
      AskGit(".", {"log", "-1", "--no-show-signature", "--format=%H%n%cI%n%s", "--end-of-options",
                   revision + "^{commit}", "--"})
          .value_or("");
  std::vector<std::string_view> lines = Split(answer, '\n');
  if (lines.size() < 2) return std::nullopt;
  lines.resize(3);
  return {{std::string(lines[0]), std::string(lines[1]), std::string(lines[2])}};
}

uint64_t CountAncestors(const Commit& commit) {
  return ParseCount(AskGit(".", {"rev-list", "--count", commit.id}).value_or("")).value_or(0);
}

// Untracked files do not count: a run's own output is one.
bool HasUncommittedEdits() {
  return !AskGit(".", {"--no-optional-locks", "status", "--porcelain", "--untracked-files=no", "--",
                       ":(top)", ":(top,exclude,glob)**/results/baselines/**",
                       ":(top,exclude,glob)**/results/history/**"})
              .value_or("")
              .empty();
}

}  // namespace clgate
