#include "gate/baselines/kept_suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "gate/results/result_json.hpp"
#include "gate/suites/libraries.hpp"
#include "io/file.hpp"
#include "io/json_text.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

constexpr int kManifestSchema = 1;

// With no .json ending, so that a search for baselines never finds it.
constexpr const char* kManifestName = "manifest";

fs::path KeptFolder(const fs::path& baseline) {
  return fs::absolute(baseline).parent_path() / ".kept" / baseline.stem();
}

// Of the content and not the bytes, which git or an editor may change.
std::string BaselineHash(const fs::path& baseline) {
  return HashText(JsonLine(ReadResultJson(baseline)));
}

fs::path LibraryFolder(const fs::path& program) {
  return program.parent_path().parent_path() / "lib";
}

void Copy(const fs::path& from, const fs::path& to) {
  CreateFolder(to.parent_path());
  WriteFile(to, MovableCopy(from));
  fs::permissions(to, fs::status(from).permissions() & fs::perms::all);
}

}  // namespace

Suite KeptBuild::InPlaceOf(Suite current) const {
  current.program = program;
  const fs::path libraries = LibraryFolder(program);
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  current.environment["LD_LIBRARY_PATH"] =
      libraries.string() +
      (inherited != nullptr && *inherited != '\0' ? ":" + std::string(inherited) : "");
  for (const auto& [name, path] : OwnLibraries(current)) {
    if (path.parent_path() != libraries) {
      throw std::runtime_error(fmt::format("it would not load its own copy of {}", name));
    }
  }
  if (CodeHash(current) != libraries.parent_path().filename()) {
    throw std::runtime_error("its files are not those that were kept");
  }
  return current;
}

std::vector<KeptBuild> KeptBuildsOf(const fs::path& baseline) {
  const fs::path path = KeptFolder(baseline) / kManifestName;
  std::vector<KeptBuild> builds;
  if (!fs::exists(path)) return builds;
  const Json manifest = ParseJson(ReadFile(path), path);
  if (manifest.at("schema") != kManifestSchema ||
      manifest.at("baseline") != BaselineHash(baseline)) {
    return builds;
  }
  for (const Json& build : manifest.at("builds")) {
    builds.push_back({path.parent_path() / build.at("program").get<std::string>(),
                      build.at("cases").get<std::set<std::string>>()});
  }
  return builds;
}

void KeepSuite(const Suite& suite, const fs::path& baseline, std::vector<KeptBuild> earlier,
               const std::set<std::string>& cases) {
  if (!IsBinary(ReadFile(suite.program))) {
    throw std::runtime_error("it is a script, and a copy would start whatever is built next");
  }
  const fs::path folder = KeptFolder(baseline);
  CreateFolder(folder);
  WriteFile(folder.parent_path() / ".gitignore", "*\n");
  const KeptBuild kept{folder / CodeHash(suite) / "bin" / suite.program.filename(), cases};
  Copy(suite.program, kept.program);
  for (const auto& [name, path] : OwnLibraries(suite)) {
    Copy(path, LibraryFolder(kept.program) / fs::path(name).filename());
  }
  kept.InPlaceOf(suite);

  std::vector<KeptBuild> in_use;
  for (KeptBuild& build : earlier) {
    std::erase_if(build.cases, [&](const std::string& name) { return cases.contains(name); });
    if (in_use.empty() || !build.cases.empty()) in_use.push_back(build);
  }
  in_use.push_back(kept);
  Json builds = Json::array();
  for (const KeptBuild& build : in_use) {
    builds.push_back(
        {{"program", build.program.lexically_relative(folder).string()}, {"cases", build.cases}});
  }
  const Json manifest = {
      {"schema", kManifestSchema}, {"baseline", BaselineHash(baseline)}, {"builds", builds}};
  WriteFile(folder / kManifestName, JsonLine(manifest) + '\n');
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const bool is_used = std::ranges::any_of(in_use, [&](const KeptBuild& build) {
      return build.program.parent_path().parent_path() == entry.path();
    });
    if (entry.is_directory() && !is_used) fs::remove_all(entry.path());
  }
}

std::vector<std::string> KeptMachines(const fs::path& baseline) {
  const fs::path folder = KeptFolder(baseline).parent_path();
  std::vector<std::string> machines;
  if (!fs::exists(folder)) return machines;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string machine = entry.path().filename();
    if (fs::exists(baseline.parent_path() / (machine + ".json"))) machines.push_back(machine);
  }
  return machines;
}

}  // namespace clgate
