#include "gate/recording/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gate/suites/libraries.hpp"
#include "protocol/hash.hpp"

namespace clgate {

std::string IdentityOf(const Suite& program, const LoadedFiles& loaded) {
  namespace fs = std::filesystem;
  // PoCL starts the linker while its cache is cold.
  static const Pattern kLinker(R"((.*-)?ld(\..*)?)");
  std::set<fs::path> code = loaded.programs;
  std::erase_if(code, [](const fs::path& file) {
    return IsSystemFile(file) && kLinker.MatchesWhole(file.filename().string());
  });
  if (!loaded.is_known || !loaded.has_ended || code.size() != 1 || !loaded.rewritten.empty())
    return "";

  code.insert(fs::canonical(program.folder / program.program));
  for (const auto& [name, path] : OwnLibraries(program)) {
    if (!path.empty()) code.insert(program.folder / path);
  }
  for (const auto& [name, path] : loaded.libraries) code.insert(path);
  std::multiset<std::string> parts;
  // A system's library can be 100 MB, and an update gives it a new time.
  for (const fs::path& file : code)
    parts.insert(IsSystemFile(file)
                     ? fmt::format("{} {}", file.string(),
                                   fs::last_write_time(file).time_since_epoch().count())
                     : HashOfLoadedPart(file));
  for (const auto& [name, value] : program.environment)
    parts.insert(fmt::format("{}={}", name, value));
  std::string data;
  for (const fs::path& file : loaded.data) data += file.filename().string() + HashOfFile(file);
  for (const fs::path& file : loaded.absent) data += file.string() + '\n';
  return HashText(fmt::format("{}\n{}", fmt::join(parts, "\n"), data));
}

}  // namespace clgate
