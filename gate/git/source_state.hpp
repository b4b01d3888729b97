#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/git/repository.hpp"

namespace clgate {

// What a working tree held at one moment, so that git can give it back later: also when edits were
// committed only afterwards, and when the commit has been squashed or rebased.
struct SourceState {
  std::string commit;            // HEAD; none before the first
  std::vector<TreeEntry> edits;  // to tracked files. One with no mode was deleted.
  std::string tree;              // a hash of the tracked files, with those edits
  // A hash of the path and content of each untracked file. Their names are nobody else's business.
  std::set<std::string> untracked;

  // Of the current repository, if there is one. Baselines, histories and configs are no sources,
  // and neither is `baseline`.
  static std::optional<SourceState> Capture(const std::filesystem::path& baseline = {});

  struct Rebuilt {
    std::vector<TreeEntry> changes;  // to the commit's files
    std::string flaw;                // why the result is not this state, or ""
  };

  // How near to this state `start` can be brought. Untracked files are sought in the `later`
  // commits.
  Rebuilt RebuildFrom(const std::string& start, const std::vector<std::string>& later,
                      const std::filesystem::path& baseline) const;
};

}  // namespace clgate
