#include "gate/remote/agent_home.hpp"

#include <sys/stat.h>

#include <cstdlib>
#include <fstream>

#include "gate/preload/file_log.hpp"
#include "gate/remote/chunk_cache.hpp"
#include "gate/suites/libraries.hpp"
#include "io/arguments.hpp"
#include "io/text.hpp"

namespace clgate::remote {
namespace {

namespace fs = std::filesystem;

constexpr size_t kKeptBuilds = 4;
constexpr const char* kLibraryPath = "LD_LIBRARY_PATH";

void RemoveOldBuilds(const fs::path& builds) {
  // One that was touched today may be in use, or still arriving.
  const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
  size_t count = 0;
  TrimByAge(builds, [&](const fs::path& /*build*/, fs::file_time_type time) {
    return ++count > kKeptBuilds && time < yesterday;
  });
}

}  // namespace

AgentHome::AgentHome() {
  umask(S_IRWXG | S_IRWXO);
  const std::string caches = EnvironmentValue("XDG_CACHE_HOME");
  lasting_ =
      (caches.empty() ? fs::path(EnvironmentValue("HOME")) / ".cache" : fs::absolute(caches)) /
      "clgate/agent";
  CreateFolder(root_);
  CreateFolder(lasting_);
  fs::permissions(lasting_, fs::perms::owner_all);
  RemoveOldBuilds(lasting_ / "builds");
  // So that the files of a process that is killed go too.
  setenv("TMPDIR", root_.parent_path().c_str(), 1);
  WriteFile(absent_log_, "");
  setenv(file_log::kAbsentLogVariable, absent_log_.c_str(), 1);
  // The temporary folder may lie in some repository.
  setenv("GIT_CEILING_DIRECTORIES", root_.c_str(), 1);
  const fs::path programs = fs::canonical("/proc/self/exe").parent_path();
  if (std::error_code absent; fs::equivalent(programs.parent_path(), lasting_ / "builds", absent))
    OfferOwnLibraries(programs);
}

void AgentHome::NoteAbsent(const fs::path& path) const {
  std::ofstream(absent_log_, std::ios::app)
      << static_cast<char>(file_log::Entry::kAbsent) << fs::absolute(path).string() << '\0';
}

std::set<fs::path> AgentHome::TakeAbsentFiles() const {
  const std::string log = ReadFile(absent_log_);
  fs::resize_file(absent_log_, 0);
  const std::vector<std::string_view> entries = Split(log, '\0');
  std::set<fs::path> absent;
  for (const std::string_view entry : std::set(entries.begin(), entries.end() - 1)) {
    std::error_code unusable;
    const fs::path path = fs::weakly_canonical(entry.substr(1), unusable);
    if (IsInside(path, root_) && !fs::exists(path, unusable)) absent.insert(path);
  }
  return absent;
}

// The shell has put the libraries that came with clgate first. A suite gets only those that this
// machine lacks, since its driver may need a newer libstdc++.
void AgentHome::OfferOwnLibraries(const fs::path& programs) const {
  const std::string given = EnvironmentValue(kLibraryPath);
  const size_t colon = given.find(':');
  const fs::path lacking = temporary_.path() / "lib";
  CreateFolder(lacking);
  const std::string rest = colon == std::string::npos ? "" : given.substr(colon + 1) + ':';
  setenv(kLibraryPath, (rest + lacking.string()).c_str(), 1);
  // One that is found may need another.
  for (bool has_added = fs::exists(programs / "clgate-bench"); std::exchange(has_added, false);) {
    for (const auto& [name, path] : LinkedLibraries({programs / "clgate-bench"})) {
      if (!path.empty() || !fs::exists(programs / "lib" / name) || fs::exists(lacking / name))
        continue;
      fs::create_symlink(programs / "lib" / name, lacking / name);
      has_added = true;
    }
  }
}

}  // namespace clgate::remote
