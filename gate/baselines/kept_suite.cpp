#include "gate/baselines/kept_suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "gate/preload/file_log.hpp"
#include "gate/recording/record.hpp"
#include "gate/results/result_json.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/listing.hpp"
#include "gate/suites/preload.hpp"
#include "io/arguments.hpp"
#include "io/file.hpp"
#include "io/json_text.hpp"
#include "protocol/hash.hpp"
#include "protocol/variables.hpp"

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

// Files keep their whole path below this, so that each finds the others as it did.
constexpr const char* kFileRoot = "files";

std::vector<fs::path> FilesBelow(const fs::path& folder) {
  std::set<std::string> names;  // in the order in which a suite lists them
  if (!fs::exists(folder)) return {};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) names.insert(entry.path());
  }
  return {names.begin(), names.end()};
}

void CopyProgram(const fs::path& from, const fs::path& to) {
  CreateFolder(to.parent_path());
  StoreFile(to, MovableCopy(from));
  fs::permissions(to, fs::status(from).permissions() & fs::perms::all);
}

// With all its samples, and its index.
KeptBuild CopyRecording(const Suite& suite, const Recording& recording, const fs::path& parent) {
  const fs::path draft = parent / "draft";
  fs::remove_all(draft);
  WriteRecording(recording, draft / kFileRoot, DataFiles::kCopied);
  KeptBuild kept;
  kept.folder = parent / CodeHash(suite, FilesBelow(draft / kFileRoot));
  kept.workloads = {kept.folder / kFileRoot};
  fs::remove_all(kept.folder);
  fs::rename(draft, kept.folder);
  return kept;
}

KeptBuild CopySuite(const Suite& suite, const LoadedFiles& loaded, const fs::path& parent) {
  if (suite.replayed) return CopyRecording(suite, suite.replayed->recording, parent);
  if (const auto stored = IndexOf(suite); stored && !stored->is_edited)
    return CopyRecording(suite, stored->recording, parent);
  const Listing listing = Listing::Of(suite);
  std::vector<fs::path> inputs = listing.inputs;
  KeptBuild kept;
  if (inputs.empty() && !loaded.data.empty()) {
    const std::set<std::string> in_order(loaded.data.begin(), loaded.data.end());
    inputs.assign(in_order.begin(), in_order.end());
    kept.ran_in = fs::canonical(suite.folder);
  }
  kept.folder = parent / CodeHash(suite, inputs);
  if (suite.workloads.empty()) {
    kept.program = kept.folder / "bin" / suite.program.filename();
    CopyProgram(suite.program, kept.program);
    for (const auto& [name, path] : OwnLibraries(suite)) {
      CopyProgram(path, kept.folder / "lib" / fs::path(name).filename());
    }
  }
  const auto copy_of = [&](const fs::path& file) {
    return kept.folder / kFileRoot / file.relative_path();
  };
  // The same content may have been kept from another place.
  fs::remove_all(kept.folder / kFileRoot);
  if (!kept.ran_in.empty()) CreateFolder(copy_of(kept.ran_in));  // for paths that start with ".."
  for (const fs::path& input : inputs) {
    CreateFolder(copy_of(input).parent_path());
    StoreFile(copy_of(input), ReadFile(input));
  }
  for (const fs::path& workload : listing.workloads) kept.workloads.push_back(copy_of(workload));
  return kept;
}

void UseOwnLibraries(const fs::path& libraries, Suite& suite) {
  suite.PrependToList("LD_LIBRARY_PATH", libraries);
  for (const auto& [name, path] : OwnLibraries(suite)) {
    if (path.parent_path() != libraries) {
      throw std::runtime_error(fmt::format("it would not load its own copy of {}", name));
    }
  }
}

}  // namespace

Suite KeptBuild::InPlaceOf(Suite current) const {
  current.workloads.clear();
  if (program.empty()) {
    current.program = workloads.at(0);
    current = current.Found();
  } else {
    current.program = program;
    UseOwnLibraries(folder / "lib", current);
  }
  if (CodeHash(current, FilesBelow(folder / kFileRoot)) != folder.filename()) {
    throw std::runtime_error("its files are not those that were kept");
  }
  if (IndexOf(current)) return current;
  current.environment[worker::kFileRootVariable] = folder / kFileRoot;
  if (!ran_in.empty()) {
    PreloadFileLog(current);
    current.environment[file_log::kKeptFolderVariable] = ran_in;
  }
  if (workloads.empty()) return current;
  current.arguments = WithoutFlags(current.arguments, {"--workload"});
  for (const fs::path& file : workloads) current.arguments.push_back("--workload=" + file.string());
  return current;
}

std::vector<KeptBuild> KeptBuildsOf(const fs::path& baseline) {
  const fs::path path = KeptFolder(baseline) / kManifestName;
  std::vector<KeptBuild> builds;
  if (!fs::exists(path)) return builds;
  const Json manifest = ParseJson(ReadText(path), path);
  if (manifest.at("schema") != kManifestSchema ||
      manifest.at("baseline") != BaselineHash(baseline)) {
    return builds;
  }
  for (const Json& build : manifest.at("builds")) {
    KeptBuild& kept = builds.emplace_back();
    if (build.contains("program"))
      kept.program = path.parent_path() / build["program"].get<std::string>();
    for (const Json& workload : build.value("workloads", Json::array())) {
      kept.workloads.push_back(path.parent_path() / workload.get<std::string>());
    }
    const fs::path member = kept.program.empty() ? kept.workloads.at(0) : kept.program;
    kept.folder = path.parent_path() / *member.lexically_relative(path.parent_path()).begin();
    kept.cases = build.at("cases").get<std::set<std::string>>();
    kept.origin = build.value("origin", "");
    kept.ran_in = build.value("ran_in", "");
  }
  return builds;
}

KeptBuild CopyBuild(const Suite& suite, const LoadedFiles& loaded, const fs::path& baseline) {
  if (IsScript(suite.program)) {
    throw std::runtime_error("it is a script, and a copy would start whatever is built next");
  }
  const fs::path folder = KeptFolder(baseline);
  CreateFolder(folder);
  WriteFile(folder.parent_path() / ".gitignore", "*\n");
  KeptBuild kept = CopySuite(suite, loaded, folder);
  kept.InPlaceOf(suite);
  return kept;
}

void KeepOnly(const std::vector<KeptBuild>& in_use, const fs::path& baseline) {
  const fs::path folder = KeptFolder(baseline);
  Json builds = Json::array();
  for (const KeptBuild& build : in_use) {
    Json entry = {{"cases", build.cases}, {"origin", build.origin}, {"ran_in", build.ran_in}};
    if (!build.program.empty())
      entry["program"] = build.program.lexically_relative(folder).string();
    for (const fs::path& workload : build.workloads)
      entry["workloads"].push_back(workload.lexically_relative(folder).string());
    builds.push_back(entry);
  }
  const Json manifest = {
      {"schema", kManifestSchema}, {"baseline", BaselineHash(baseline)}, {"builds", builds}};
  StoreFile(folder / kManifestName, JsonLine(manifest) + '\n');
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const bool is_used = std::ranges::count(in_use, entry.path(), &KeptBuild::folder) > 0;
    if (entry.is_directory() && !is_used) fs::remove_all(entry.path());
  }
}

void AddBuild(KeptBuild build, std::vector<KeptBuild>& builds) {
  for (KeptBuild& earlier : builds) {
    if (earlier.folder != build.folder) continue;
    // The new copy has replaced its files.
    earlier.workloads = build.workloads;
    earlier.ran_in = build.ran_in;
  }
  builds.push_back(std::move(build));
}

void TryToKeep(const std::function<void()>& keep) {
  try {
    keep();
  } catch (const std::exception& error) {
    std::cerr << "warning: the suite is not kept for later checks: " << error.what() << '\n';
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
