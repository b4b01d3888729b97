#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "gate/suites/suite.hpp"
#include "io/file.hpp"

namespace clgate {

// What a suite's processes really loaded, beyond the program and the libraries that it is linked
// to.
struct LoadedFiles {
  bool is_known = false;  // a static program loads no log

  // By their names without versions: a driver's compiler, a system's CLBlast, a plug-in. Those that
  // do no work for a kernel, such as the C library, are left out.
  std::map<std::string, std::filesystem::path> libraries = {};

  // The files that it read, such as kernels and data. Those of the system, the driver and caches,
  // and those that it also wrote, are left out.
  std::set<std::filesystem::path> data = {};

  // The executables of its processes, such as those that a script starts.
  std::set<std::filesystem::path> programs = {};
  // A process has exited in the usual way, and so has told all its libraries.
  bool has_ended = false;
  // The files that it wrote, outside the caches, and those of them that it also read.
  std::set<std::filesystem::path> written = {}, rewritten = {};

  // The files that it sought in vain below its folder, from there.
  std::set<std::filesystem::path> absent = {};

  // On another machine, the above are only the files that came from here. These are all that
  // it has used of its own, the data among them, and for a baseline, the hashes of all libraries.
  std::set<std::filesystem::path> far_files = {}, far_data = {};
  std::optional<std::map<std::string, std::string>> far_library_hashes = {};

  std::map<std::string, std::string> LibraryHashes() const;
  // Drops these files, but not from the lists of another machine's own.
  void EraseIf(const std::function<bool(const std::filesystem::path&)>& is_unwanted);
};

// Whether two suites loaded the same, as far as both have loaded anything of one name.
bool HaveSameLibraries(const LoadedFiles& first, const LoadedFiles& second);
bool HaveSameData(const LoadedFiles& first, const LoadedFiles& second);

// Python opens only a module's compiled form. Any other file is its own source.
std::filesystem::path SourceOf(const std::filesystem::path& read);

std::set<std::filesystem::path> LibrariesOf(pid_t process);

// Collects the LoadedFiles of one suite.
class FileLog {
 public:
  // Changes the suite's environment, so that its processes write to this log. The suite's caches
  // must be named by then, or their files count as its data.
  explicit FileLog(Suite& suite);

  // `driver_library` is the path that the suite gives for its driver, or "".
  LoadedFiles Read(const std::filesystem::path& driver_library) const;

  // For a process that was not logged, or is killed before it can tell.
  static void NoteLibraries(const std::set<std::filesystem::path>& libraries, const Suite& suite);

 private:
  TemporaryFolder folder_;
  Suite suite_;
};

}  // namespace clgate
