#include "gate/suites/libraries.hpp"

#include "io/file.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

// Follows the search paths as the loader of the other machine will. This machine's loader refuses a
// program for another processor.
void AddLibrariesOf(const fs::path& file, const Suite& suite, std::vector<fs::path> folders,
                    Libraries& libraries) {
  static const Pattern kOrigin(R"(\$ORIGIN|\$\{ORIGIN\})");
  const LoaderNeeds needs = NeedsOf(file);
  for (const std::string_view entry : Split(needs.search_path, ':')) {
    if (!entry.empty())
      folders.emplace_back(
          kOrigin.ReplacedIn(std::string(entry), fs::canonical(file).parent_path()));
  }
  for (const std::string& name : needs.libraries) {
    if (IsPartOfLibc(name)) continue;
    for (const fs::path& folder :
         name.find('/') == std::string::npos ? folders : std::vector<fs::path>{""}) {
      const fs::path path = fs::absolute(suite.folder / folder / name).lexically_normal();
      if (libraries.contains(name) || !fs::is_regular_file(path) || IsSystemFile(path) ||
          NeedsOf(path).processor != needs.processor)
        continue;
      libraries[name] = path;
      AddLibrariesOf(path, suite, folders, libraries);
    }
  }
}

Libraries LibrariesInSearchPaths(const Suite& suite) {
  const std::string variable = suite.Variable("LD_LIBRARY_PATH");
  std::vector<fs::path> folders;
  for (const std::string_view entry : Split(variable, ':')) {
    if (!entry.empty()) folders.emplace_back(entry);
  }
  Libraries libraries;
  if (!IsSystemFile(fs::canonical(suite.program)))
    AddLibrariesOf(suite.program, suite, folders, libraries);
  return libraries;
}

}  // namespace

bool IsSystemFile(const std::filesystem::path& path) {
  static const Pattern kSystemFolder("^((/usr)?/(lib(32|64)?|s?bin)|/proc)/");
  return kSystemFolder.IsFoundIn(path.string());
}

bool IsPartOfLibc(const std::string& name) {
  static const Pattern kNames(
      R"((.*/)?(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|util|resolv)\.so.*))");
  return kNames.MatchesWhole(name);
}

Libraries LinkedLibraries(const Suite& suite) {
  Child ldd({{"ldd", suite.program}, suite.environment}, Child::Role::kCaptured);
  const Ending ending = ldd.Wait();
  // It exits with 1 for a static binary or a script.
  if (!ending.succeeded() && ending.exit_code != 1) {
    throw std::runtime_error("ldd " + ending.Text() + LastLines(ldd.errors().Whole()));
  }
  Libraries libraries;
  const std::string output = ldd.output().Whole();
  for (std::string_view line : Split(output, '\n')) {
    if (!line.starts_with('\t')) continue;
    line = Trim(line.substr(0, line.rfind(" (0x")));
    const size_t arrow = line.find(" => ");
    const std::string name(line.substr(0, arrow));
    const std::string path(arrow == std::string_view::npos ? line : line.substr(arrow + 4));
    if (path == "not found") libraries[name] = "";
    // The kernel's own library has no path.
    if (path.find('/') != std::string::npos) libraries[name] = path;
  }
  return libraries;
}

Libraries OwnLibraries(const Suite& suite) {
  if (suite.machine) return LibrariesInSearchPaths(suite);
  Libraries libraries = LinkedLibraries(suite);
  std::erase_if(libraries, [](const auto& library) { return IsSystemFile(library.second); });
  return libraries;
}

std::string CodeHash(const Suite& suite, const std::vector<std::filesystem::path>& inputs) {
  std::string hashes;
  if (suite.workloads.empty()) {
    hashes = HashText(MovableCopy(suite.program));
    for (const auto& [name, path] : OwnLibraries(suite)) {
      if (!path.empty()) hashes += HashText(MovableCopy(path));
    }
  }
  for (const std::filesystem::path& input : inputs) hashes += HashOfFile(input);
  return HashText(hashes);
}

}  // namespace clgate
