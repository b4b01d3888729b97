#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "gate/git/project_files.hpp"
#include "gate/suites/libraries.hpp"

namespace clgate::remote {

// What a suite needs on another machine. All paths are real ones of this machine.
struct SuiteFiles {
  ProjectFiles project;
  Libraries libraries = {};  // the program's own

  std::set<std::filesystem::path> files = {};
  std::set<std::filesystem::path> code = {};  // of those: the program and its own libraries
  std::set<std::filesystem::path> folders = {};
  std::map<std::filesystem::path, std::filesystem::path> links = {};  // on the way to the others
  // A program holds the whole path of a file or folder of kernels, as CMake often puts it in.
  bool has_absolute_paths = false;
};

// The suite, its own libraries, and what the user has given to --send. Of the project's other
// files, those that any of these name, and for a program, those that git tracks. Other hidden
// files go only by --send. Throws UsageError.
SuiteFiles FilesToSend(const Suite& suite);

// Whether the other machine runs its own program of that name, as it does python3.
bool RunsSystemProgram(const Suite& suite);

}  // namespace clgate::remote
