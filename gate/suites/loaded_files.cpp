#include "gate/suites/loaded_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "gate/preload/file_log.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/preload.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"
#include "recorder/ledger.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

// "libLLVM" for libLLVM-15.so.1, so that another version counts as a change of the same library.
std::string LibraryName(const fs::path& path) {
  static const Pattern kVersion(R"((-[0-9.]+[a-z]*)?\.so(\..*)?$)");
  return kVersion.RemovedFrom(path.filename());
}

// These change with every update of the system, which must not outdate a baseline.
bool IsGeneralLibrary(const std::string& name) {
  static const Pattern kNames(
      R"(ld-linux.*|lib(c|m|dl|rt|pthread|util|resolv|nss_.*|stdc\+\+|gcc_s|atomic|[a-z]+san|z|z3|zstd|)"
      R"(lzma|bz2|xml2|icu.*|iconv|tinfo|ncurses.*|edit|ffi|bsd|md|udev|cap|systemd|selinux|pcre2.*|)"
      R"(crypto|ssl|expat|elf|gomp|hwloc|numa|ltdl|pfm|fmt|benchmark.*|muparser|OpenCL)|hwloc_.*)");
  return kNames.MatchesWhole(name);
}

// Where a suite reads what is none of its own code.
std::vector<fs::path> ForeignFolders(const fs::path& driver_library) {
  std::vector<fs::path> folders = {
      "/dev",         "/etc",     "/lib",       "/lib64",     "/proc",    "/run", "/sys",
      "/usr/include", "/usr/lib", "/usr/lib64", "/usr/share", "/usr/bin", "/bin", "/var/cache"};
  // A driver that is installed elsewhere has its headers and bitcode beside its lib/.
  if (const fs::path prefix = driver_library.parent_path().parent_path();
      driver_library.parent_path().filename().string().starts_with("lib")) {
    for (const char* folder : {"etc", "include", "lib", "lib64", "share"})
      folders.push_back(prefix / folder);
  }
  return folders;
}

// Where it finds what an earlier process has made.
std::vector<fs::path> CacheFolders(const Suite& suite) {
  std::vector<fs::path> folders;
  if (!suite.start.program_folder.empty()) folders.emplace_back(suite.start.program_folder);
  for (const char* name :
       {recorder::kFolderVariable, "CLGATE_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR",
        "POCL_CACHE_DIR", "XDG_CACHE_HOME", "MESA_SHADER_CACHE_DIR"}) {
    if (!suite.Variable(name).empty()) folders.push_back(suite.folder / suite.Variable(name));
  }
  for (const char* name : {".cache", ".nv"})
    folders.push_back(fs::path(suite.Variable("HOME")) / name);
  std::error_code ignored;
  for (fs::path& folder : folders) folder = fs::weakly_canonical(fs::absolute(folder), ignored);
  return folders;
}

bool IsInAny(const fs::path& path, const std::vector<fs::path>& folders) {
  return std::ranges::any_of(folders,
                             [&](const fs::path& folder) { return IsInside(path, folder); });
}

std::multiset<std::string> HashesOf(const std::set<fs::path>& files,
                                    const std::set<fs::path>& but_not) {
  std::multiset<std::string> hashes;
  for (const fs::path& file : files) {
    if (!but_not.contains(file)) hashes.insert(HashOfFile(file));
  }
  return hashes;
}

}  // namespace

std::map<std::string, std::string> LoadedFiles::LibraryHashes() const {
  if (far_library_hashes) return *far_library_hashes;
  std::map<std::string, std::string> hashes;
  for (const auto& [name, path] : libraries) hashes[name] = HashOfFile(path);
  return hashes;
}

void LoadedFiles::EraseIf(const std::function<bool(const fs::path&)>& is_unwanted) {
  for (auto* files : {&data, &programs, &written, &rewritten}) std::erase_if(*files, is_unwanted);
  std::erase_if(libraries, [&](const auto& library) { return is_unwanted(library.second); });
}

// A compiler is loaded only by the side that finds the driver's cache cold.
bool HaveSameLibraries(const LoadedFiles& first, const LoadedFiles& second) {
  return std::ranges::all_of(first.libraries, [&](const auto& library) {
    const auto& [name, path] = library;
    const auto other = second.libraries.find(name);
    return other == second.libraries.end() || other->second == path ||
           HashOfFile(other->second) == HashOfFile(path);
  });
}

bool HaveSameData(const LoadedFiles& first, const LoadedFiles& second) {
  return HashesOf(first.data, second.data) == HashesOf(second.data, first.data);
}

FileLog::FileLog(Suite& suite) {
  const fs::path log = folder_.path() / "log";
  WriteFile(log, "");
  PreloadFileLog(suite);
  suite.environment[file_log::kLogVariable] = log;
  suite_ = suite;
}

fs::path SourceOf(const fs::path& read) {
  const bool is_compiled = read.parent_path().filename() == "__pycache__";
  return is_compiled ? read.parent_path().parent_path() / read.stem().stem().concat(".py") : read;
}

std::set<fs::path> LibrariesOf(pid_t process) {
  std::set<fs::path> libraries;
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    const size_t path = line.find('/');
    if (path != std::string::npos && line.find(" r-xp ") < path &&
        line.find(".so", path) != std::string::npos)
      libraries.insert(line.substr(path));
  }
  return libraries;
}

void FileLog::NoteLibraries(const std::set<fs::path>& libraries, const Suite& suite) {
  std::ofstream log(suite.Variable(file_log::kLogVariable), std::ios::app);
  for (const fs::path& library : libraries)
    log << static_cast<char>(file_log::Entry::kLibrary) << library.string() << '\0';
}

LoadedFiles FileLog::Read(const fs::path& driver_library) const {
  using file_log::Entry;
  std::map<Entry, std::set<fs::path>> paths;
  const std::string log = ReadFile(suite_.Variable(file_log::kLogVariable));
  for (const std::string_view entry : Split(log, '\0')) {
    if (!entry.empty()) paths[static_cast<Entry>(entry.front())].insert(entry.substr(1));
  }
  std::set<std::string> linked;
  for (const auto& [name, path] : OwnLibraries(suite_)) linked.insert(LibraryName(name));
  const std::vector<fs::path> caches = CacheFolders(suite_);
  const std::vector<fs::path> foreign = ForeignFolders(driver_library);
  const auto is_lasting = [&](const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && !IsInAny(path, caches) &&
           !paths[Entry::kWritten].contains(path);
  };
  LoadedFiles loaded{.is_known = !paths[Entry::kRead].empty(),
                     .has_ended = !paths[Entry::kEnd].empty()};
  for (const fs::path& path : paths[Entry::kLibrary]) {
    const std::string name = LibraryName(path);
    if (is_lasting(path) && !IsGeneralLibrary(name) && !linked.contains(name))
      loaded.libraries[name] = path;
  }
  for (const fs::path& path : paths[Entry::kRead]) {
    if (is_lasting(path) && !IsInAny(path, foreign) && !paths[Entry::kLibrary].contains(path))
      loaded.data.insert(path);
  }
  for (const fs::path& path : paths[Entry::kWritten]) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored) || IsInAny(path, caches) || IsInAny(path, foreign))
      continue;
    loaded.written.insert(path);
    if (paths[Entry::kRead].contains(path)) loaded.rewritten.insert(path);
  }
  const fs::path folder = fs::weakly_canonical(fs::absolute(suite_.folder / "."));
  for (const fs::path& path : paths[Entry::kAbsent]) {
    if (IsInside(path.lexically_normal(), folder) && !IsInAny(path, caches) &&
        !IsInAny(path, foreign))
      loaded.absent.insert(path.lexically_normal().lexically_relative(folder));
  }
  std::ranges::copy_if(paths[Entry::kProgram],
                       std::inserter(loaded.programs, loaded.programs.end()), is_lasting);
  return loaded;
}

}  // namespace clgate
