#include "gate/git/stale_build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/git/repository.hpp"
#include "gate/git/separate_builds.hpp"
#include "gate/suites/libraries.hpp"
#include "io/error.hpp"
#include "io/pattern.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

// Headers, kernels and the build's own rules. No binary names them.
bool IsIncluded(const fs::path& file) {
  static const Pattern kNames(
      R"(.*\.(h|hh|hpp|hxx|inc|inl|cl|clh|cmake|mk)|Makefile|CMakeLists\.txt|meson\.build)");
  return kNames.MatchesWhole(file.filename().string());
}

bool IsCompiled(const fs::path& file) {
  static const Pattern kEndings(R"(\.(c|cc|cpp|cxx|cu|rs|go|zig|f|f90))");
  return kEndings.MatchesWhole(file.extension().string());
}

struct Binary {
  fs::path path;
  fs::file_time_type time = fs::last_write_time(path);
  std::set<std::string> named_sources = {};  // a compiler leaves their names among the symbols
  bool is_stripped = false;
  bool hides_sources = false;  // it may have others than those that it names

  explicit Binary(const fs::path& file) : path(file) {
    const std::string bytes = ReadFile(file);
    for (size_t at = 0, end = 0; at < bytes.size(); at = end + 1) {
      end = std::min(bytes.find('\0', at), bytes.size());
      const std::string_view text(&bytes[at], end - at);
      if (text.size() > 2 && text.size() < 256 && text.find('.') != std::string_view::npos &&
          IsCompiled(text))
        named_sources.emplace(text);
      // A unity build and link-time optimization join sources under names of their own.
      hides_sources |= text.starts_with("unity_") || text == "<artificial>";
    }
    is_stripped = bytes.find(".symtab") == std::string::npos;
    hides_sources |= is_stripped;
  }

  bool Names(const fs::path& source) const { return named_sources.contains(source.filename()); }
};

// The binaries of the suite that may have been built from the repository. One that git tracks has
// the time of its checkout, which says nothing.
std::vector<Binary> BinariesOf(const Suite& suite, const LoadedFiles& loaded,
                               const std::set<fs::path>& tracked, const fs::path& root) {
  std::vector<Binary> binaries;
  const fs::path program = fs::canonical(suite.program);
  for (const fs::path& file :
       FilesOf(suite, {.libraries = loaded.libraries, .programs = loaded.programs})) {
    if (IsSystemFile(file) || tracked.contains(file) || IsScript(file)) continue;
    Binary binary(file);
    const bool names_one =
        std::ranges::any_of(tracked, [&](const fs::path& source) { return binary.Names(source); });
    const bool may_be_ours =
        file == program &&
        (IsInside(file, root) || (binary.is_stripped && !fs::is_symlink(suite.program)));
    binary.hides_sources |= !names_one;
    if (names_one || may_be_ours) binaries.push_back(std::move(binary));
  }
  return binaries;
}

// The binary that `source` has outdated, or null.
const Binary* OutdatedBy(const fs::path& source, const std::vector<Binary>& binaries) {
  std::error_code deleted;
  const fs::file_time_type edited = fs::last_write_time(source, deleted);
  const bool is_named =
      std::ranges::any_of(binaries, [&](const Binary& binary) { return binary.Names(source); });
  // The newest that may hold it, since a program is not linked again when only its library changes.
  const Binary* newest = nullptr;
  for (const Binary& binary : binaries) {
    const bool may_hold_it =
        is_named ? binary.Names(source) : binary.hides_sources || IsIncluded(source);
    if (may_hold_it && (newest == nullptr || binary.time > newest->time)) newest = &binary;
  }
  return newest != nullptr && newest->time < edited ? newest : nullptr;
}

}  // namespace

bool IsSourceFile(const fs::path& file) { return IsCompiled(file) || IsIncluded(file); }

void RequireUpToDate(const Suite& suite, const LoadedFiles& loaded) {
  if (suite.build || !suite.workloads.empty()) return;
  const std::optional<fs::path> root = AskGit(".", {"rev-parse", "--show-toplevel"});
  if (!root) return;
  std::set<fs::path> tracked;
  for (const TreeEntry& entry : IndexOf(*root)) tracked.insert(*root / entry.path);
  const std::vector<Binary> binaries = BinariesOf(suite, loaded, tracked, *root);
  for (const fs::path& file : tracked) {
    const bool is_built_in = IsCompiled(file) || (loaded.is_known && IsIncluded(file));
    const Binary* stale =
        is_built_in && !loaded.data.contains(file) ? OutdatedBy(file, binaries) : nullptr;
    if (stale == nullptr) continue;
    throw UsageError(fmt::format(
        "{} is older than {}, so it may not be the code that the sources hold. Build it again, or "
        "give --build the command that brings it up to date",
        fs::proximate(stale->path).string(), fs::proximate(file).string()));
  }
}

}  // namespace clgate
