#include "gate/git/source_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/file.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

// Past these, it is a build's output or a data set that git was not told to ignore.
constexpr size_t kMostUntracked = 1000;
constexpr uintmax_t kLargestUntracked = uintmax_t{64} << 20U;
constexpr size_t kPathsPerCall = 200;

using Files = std::map<std::string, std::string>;  // each path's object

bool IsSource(const std::string& path, const std::string& baseline) {
  const std::string rooted = '/' + path;
  return path != baseline && !rooted.ends_with("/clgate.json") &&
         rooted.find("/results/baselines/") == std::string::npos &&
         rooted.find("/results/history/") == std::string::npos;
}

std::string MarkOf(const TreeEntry& entry) { return HashText(entry.path + '\n' + entry.object); }

std::string InRepository(const fs::path& root, const fs::path& path) {
  return path.empty() ? ""
                      : fs::weakly_canonical(fs::absolute(path)).lexically_relative(root).string();
}

std::string HashOfTree(Files files, const std::vector<TreeEntry>& edits,
                       const std::string& baseline) {
  for (const TreeEntry& edit : edits) files[edit.path] = edit.object;
  std::string listing;
  for (const auto& [path, object] : files) {
    if (!object.empty() && IsSource(path, baseline))
      listing += fmt::format("{}\n{}\n", path, object);
  }
  return HashText(listing);
}

// As `git add` would store them, without storing anything.
std::vector<TreeEntry> EntriesAt(const fs::path& root, const std::vector<std::string>& paths) {
  std::vector<TreeEntry> entries;
  std::vector<size_t> files;
  for (const std::string& path : paths) {
    const fs::file_status status = fs::symlink_status(root / path);
    TreeEntry& entry = entries.emplace_back(TreeEntry{"", "", path});
    if (fs::is_regular_file(status)) {
      entry.mode =
          (status.permissions() & fs::perms::owner_exec) != fs::perms::none ? "100755" : "100644";
      files.push_back(entries.size() - 1);
    } else if (fs::is_directory(status) && fs::exists(root / path / ".git")) {
      const bool is_clean =
          AskGit(root / path, {"--no-optional-locks", "status", "--porcelain", "-uno"}) == "";
      entry = {"160000",
               is_clean ? AskGit(root / path, {"rev-parse", "HEAD"}).value_or("unborn") : "edited",
               path};
    } else if (fs::is_symlink(status)) {
      const TemporaryFolder folder;
      WriteFile(folder.path() / "target", fs::read_symlink(root / path).string());
      entry = {"120000", Git(root, {"hash-object", "--no-filters", folder.path() / "target"}),
               path};
    }
  }
  for (size_t first = 0; first < files.size(); first += kPathsPerCall) {
    std::vector<std::string> words = {"hash-object", "--"};
    const size_t end = std::min(first + kPathsPerCall, files.size());
    for (size_t i = first; i < end; ++i) words.push_back(entries[files[i]].path);
    const std::string output = Git(root, words);
    const std::vector<std::string_view> objects = Split(output, '\n');
    for (size_t i = first; i < end; ++i) entries[files[i]].object = objects.at(i - first);
  }
  return entries;
}

std::vector<std::string> LikelySources(const fs::path& root, std::vector<std::string> untracked) {
  std::vector<fs::path> build_folders;
  for (const fs::path path : untracked) {
    if (path.filename() == "CMakeCache.txt" && path.has_parent_path())
      build_folders.push_back(path.parent_path());
  }
  std::erase_if(untracked, [&](const std::string& path) {
    std::error_code no_size;
    const bool is_large = fs::file_size(root / path, no_size) > kLargestUntracked && !no_size;
    return is_large || std::ranges::any_of(build_folders, [&](const fs::path& folder) {
             return IsInside(path, folder);
           });
  });
  std::ranges::stable_sort(untracked, {},
                           [](const std::string& path) { return std::ranges::count(path, '/'); });
  untracked.resize(std::min(untracked.size(), kMostUntracked));
  return untracked;
}

}  // namespace

std::optional<SourceState> SourceState::Capture(const fs::path& baseline) {
  const std::optional<std::string> root = AskGit(".", {"rev-parse", "--show-toplevel"});
  if (!root) return std::nullopt;
  const std::string own_path = InRepository(*root, baseline);
  std::vector<std::string> edited, untracked;
  for (const std::string& line :
       GitList(*root, {"--no-optional-locks", "status", "--porcelain", "-z", "--no-renames",
                       "--untracked-files=all", "--ignore-submodules=untracked"})) {
    std::string path = line.substr(3);
    if (path.ends_with('/')) path.pop_back();  // a repository of its own
    if (IsSource(path, own_path)) (line.starts_with("??") ? untracked : edited).push_back(path);
  }
  SourceState state;
  state.commit = FindCommit("HEAD").value_or(Commit()).id;
  state.edits = EntriesAt(*root, edited);
  Files files;
  if (!state.commit.empty()) {
    for (const TreeEntry& entry : TreeOf(*root, state.commit)) files[entry.path] = entry.object;
  }
  state.tree = HashOfTree(files, state.edits, own_path);
  for (const TreeEntry& entry : EntriesAt(*root, LikelySources(*root, untracked)))
    state.untracked.insert(MarkOf(entry));
  return state;
}

SourceState::Rebuilt SourceState::RebuildFrom(const std::string& start,
                                              const std::vector<std::string>& later,
                                              const fs::path& baseline) const {
  const fs::path root = RepositoryRoot();
  Rebuilt rebuilt;
  Files files;
  for (const TreeEntry& entry : TreeOf(root, start)) {
    if (!untracked.contains(MarkOf(entry))) files[entry.path] = entry.object;
  }
  if (HashOfTree(files, edits, InRepository(root, baseline)) != tree)
    rebuilt.flaw = fmt::format("commit {:.10} has other files than it was saved with", start);
  for (const TreeEntry& edit : edits) {
    const fs::path owner = edit.is_submodule() ? root / edit.path : root;
    if (edit.mode.empty() || AskGit(owner, {"cat-file", "-e", "--end-of-options", edit.object})) {
      rebuilt.changes.push_back(edit);
    } else {
      rebuilt.flaw =
          fmt::format("it was saved with an edit to {} that was never committed", edit.path);
    }
  }
  std::set<std::string> sought = untracked;
  for (const std::string& commit_with_them : later) {
    for (const TreeEntry& entry :
         sought.empty() ? std::vector<TreeEntry>() : TreeOf(root, commit_with_them)) {
      if (sought.erase(MarkOf(entry)) > 0) rebuilt.changes.push_back(entry);
    }
  }
  return rebuilt;
}

}  // namespace clgate
