#pragma once

#include <filesystem>
#include <set>

#include "gate/judge/source_change.hpp"

namespace clgate {

// Finds where a line of a recorded program's OpenCL C stands in the user's files. A program may
// have joined its source from several files, or hold it in string literals, so blanks and quotes do
// not count.
class SourceFinder {
 public:
  // It searches the files in `folder` that git does not ignore, and those of `read` that lie in it.
  SourceFinder(std::filesystem::path folder, std::set<std::filesystem::path> read)
      : folder_(std::move(folder)), read_(std::move(read)) {}

  // Nothing unless the line has just one place, with as many of its neighbours as that takes.
  std::optional<SourceLine> Find(const std::vector<SourceLine>& lines, size_t index);

 private:
  struct File {
    std::filesystem::path path;
    std::string code = {};
    std::vector<size_t> line_ends = {};  // in the code
  };

  const std::vector<File>& files();

  std::filesystem::path folder_;
  std::set<std::filesystem::path> read_;
  std::optional<std::vector<File>> files_;
};

}  // namespace clgate
