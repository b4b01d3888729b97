#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gate/suites/child.hpp"

// Questions to git. Unless a folder is given, they are about the repository of the current one.
namespace clgate {

// Runs git in `folder` and returns its output without the last line break. Throws a UsageError with
// git's own words.
std::string Git(const std::filesystem::path& folder, std::vector<std::string> arguments,
                Environment environment = {});

// The same, where a failure is an answer too.
std::optional<std::string> AskGit(const std::filesystem::path& folder,
                                  std::vector<std::string> arguments);

// The entries of a list that git has written with -z.
std::vector<std::string> GitList(const std::filesystem::path& folder,
                                 std::vector<std::string> arguments);

// Both throw UsageError.
std::filesystem::path RepositoryRoot(const std::filesystem::path& folder = ".");
std::string CommitOf(const std::string& revision);

struct TreeEntry {
  std::string mode;
  std::string object;
  std::string path;

  bool is_submodule() const { return mode == "160000"; }
};

// Every file and submodule of a commit.
std::vector<TreeEntry> TreeOf(const std::filesystem::path& root, const std::string& commit);

// The same for the index.
std::vector<TreeEntry> IndexOf(const std::filesystem::path& root);

struct Commit {
  std::string id;
  std::string date;  // ISO 8601
  std::string subject;
};

// Outside a repository these find nothing, and that is no error.

std::optional<Commit> FindCommit(const std::string& revision);

// With the commit itself.
uint64_t CountAncestors(const Commit& commit);

// Whether a tracked file is edited, other than a baseline or a history.
bool HasUncommittedEdits();

}  // namespace clgate
