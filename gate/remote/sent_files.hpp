#pragma once

#include "gate/remote/messages.hpp"

namespace clgate::remote {

class Session;

// The files that one agent has been sent. It turns this machine's paths into that one's, and back.
class SentFiles {
 public:
  // Sends what the agent lacks for these suites, and returns them as they are to run there.
  std::vector<Suite> Send(const std::vector<Suite>& suites, Session& session);

  // These keep only paths that were sent, so the agent cannot make clgate read any other file.

  // Throws UsageError if the suite has used that machine's own version of a file.
  LoadedFiles Here(const UsedFiles& used) const;
  std::vector<std::filesystem::path> Here(std::vector<std::filesystem::path> paths) const;

 private:
  bool Has(const std::filesystem::path& path) const;

  std::set<std::filesystem::path> files_;
};

}  // namespace clgate::remote
