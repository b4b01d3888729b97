#pragma once

#include <filesystem>
#include <set>

#include "io/file.hpp"

namespace clgate::remote {

// The agent's folders. Making them also sets the variables that its children need.
class AgentHome {
 public:
  AgentHome();

  // Stands for "/" of the machine that sends the files. It ends with the agent.
  const std::filesystem::path& root() const { return root_; }
  // The paths below the root that suites have sought since the last call, and that are still
  // absent.
  std::set<std::filesystem::path> TakeAbsentFiles() const;
  void NoteAbsent(const std::filesystem::path& path) const;
  // For chunks. It lasts.
  std::filesystem::path cache() const { return lasting_ / "chunks"; }

 private:
  void OfferOwnLibraries(const std::filesystem::path& programs) const;

  TemporaryFolder temporary_;
  std::filesystem::path root_ = std::filesystem::canonical(temporary_.path()) / "root";
  std::filesystem::path absent_log_ = temporary_.path() / "absent";
  std::filesystem::path lasting_;
};

}  // namespace clgate::remote
