#include "gate/git/stale_build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gate/git/repository.hpp"
#include "gate/suites/libraries.hpp"
#include "io/error.hpp"
#include "io/pattern.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

bool IsCompiled(const fs::path& file) {
  static const Pattern kEndings(R"(\.(c|cc|cpp|cxx|cu|rs|go|zig|f|f90))");
  return kEndings.MatchesWhole(file.extension().string());
}

bool IsHeaderOrKernel(const fs::path& file) {
  static const Pattern kEndings(R"(\.(h|hh|hpp|hxx|inc|inl|cl|clh))");
  return kEndings.MatchesWhole(file.extension().string());
}

// A compiler leaves the names of its sources among a binary's symbols.
bool NamesOneOf(const std::set<fs::path>& files, const fs::path& binary) {
  const std::string bytes = ReadFile(binary);
  return std::ranges::any_of(files, [&](const fs::path& file) {
    return IsCompiled(file) &&
           bytes.find('\0' + file.filename().string() + '\0') != std::string::npos;
  });
}

// The binaries of the suite that may have been built from the repository. One that git tracks has
// the time of its checkout, which says nothing.
std::vector<fs::path> BinariesOf(const Suite& suite, const LoadedFiles& loaded,
                                 const std::set<fs::path>& tracked, const fs::path& root) {
  std::set<fs::path> files = loaded.programs;
  for (const auto& [name, path] : OwnLibraries(suite)) files.insert(path);
  for (const auto& [name, path] : loaded.libraries) files.insert(path);
  const fs::path program = fs::canonical(suite.program);
  files.insert(program);
  std::vector<fs::path> binaries;
  for (const fs::path& file : files) {
    if (file.empty() || IsSystemFile(file) || tracked.contains(fs::canonical(file)) ||
        IsScript(file))
      continue;
    if ((file == program && IsInside(file, root)) || NamesOneOf(tracked, file))
      binaries.push_back(file);
  }
  return binaries;
}

}  // namespace

void RequireUpToDate(const Suite& suite, const LoadedFiles& loaded) {
  if (suite.build || !suite.workloads.empty()) return;
  const std::optional<std::string> root = AskGit(".", {"rev-parse", "--show-toplevel"});
  if (!root) return;
  std::set<fs::path> tracked;
  for (const TreeEntry& entry : IndexOf(fs::path(*root)))
    tracked.insert(fs::path(*root) / entry.path);
  const auto time_of = [](const fs::path& file) {
    std::error_code deleted;
    return fs::last_write_time(file, deleted);
  };
  // The newest, since a program is not linked again when only its library has changed.
  const std::vector<fs::path> binaries = BinariesOf(suite, loaded, tracked, *root);
  if (binaries.empty()) return;
  const fs::path newest = std::ranges::max(binaries, {}, time_of);
  for (const fs::path& file : tracked) {
    const bool is_built_in = IsCompiled(file) || (loaded.is_known && IsHeaderOrKernel(file));
    if (!is_built_in || loaded.data.contains(file) || time_of(file) <= time_of(newest)) continue;
    throw UsageError(fmt::format(
        "{} is older than {}, so it may not be the code that the sources hold. Build it again, or "
        "give --build the command that brings it up to date",
        fs::proximate(newest).string(), fs::proximate(file).string()));
  }
}

}  // namespace clgate
