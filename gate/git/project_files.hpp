#pragma once

#include <filesystem>
#include <vector>

#include "gate/suites/suite.hpp"

namespace clgate {

// Tells a suite's own files from the others that it reads, such as a user's credentials.
class ProjectFiles {
 public:
  // The project is the suite's repository, or without one the folder that it runs in, together with
  // the folder of its program or its workload files.
  explicit ProjectFiles(const Suite& suite);

  bool Contains(const std::filesystem::path& file) const;
  const std::filesystem::path& root() const { return folders_.front(); }

 private:
  std::vector<std::filesystem::path> folders_;
  std::filesystem::path home_;
};

// Copies a file with its permissions. Code is changed so that it finds its kept libraries.
void KeepFile(const std::filesystem::path& from, const std::filesystem::path& to,
              bool is_code = true);

}  // namespace clgate
