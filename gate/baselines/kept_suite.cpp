#include "gate/baselines/kept_suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "gate/baselines/kept_program.hpp"
#include "gate/git/project_files.hpp"
#include "gate/preload/file_log.hpp"
#include "gate/recording/record.hpp"
#include "gate/results/result_json.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/listing.hpp"
#include "gate/suites/preload.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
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

// The folder of all machines' kept suites. Only its owner may read it, since it holds their data.
fs::path PrivateKeptFolder(const fs::path& baseline) {
  fs::path folder = KeptFolder(baseline).parent_path();
  CreateFolder(folder);
  fs::permissions(folder, fs::perms::owner_all);
  WriteFile(folder / ".gitignore", "*\n");
  return folder;
}

// Of the content and not the bytes, which git or an editor may change.
std::string BaselineHash(const std::string& text, const fs::path& baseline) {
  return HashText(JsonLine(ParseResultJson(text, baseline)));
}

// Files keep their whole path below this, so that each finds the others as it did.
constexpr const char* kFileRoot = "files";
constexpr const char* kProgramFolder = "program";  // of a recording

std::vector<fs::path> FilesBelow(const fs::path& folder) {
  std::set<std::string> names;  // in the order in which a suite lists them
  if (!fs::exists(folder)) return {};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) names.insert(entry.path());
  }
  return {names.begin(), names.end()};
}

// These three copy a suite into `draft`, and give its paths relative to the folder of all builds.

// With all its samples, and its index.
KeptBuild CopyRecording(const Suite& suite, Recording recording, const fs::path& draft) {
  recording.arguments.clear();  // they are private
  WriteRecording(recording, draft / kFileRoot, DataFiles::kCopied);
  if (suite.replayed && suite.replayed->program.record)
    KeepProgram(suite.replayed->program, suite.replayed->loaded, draft / kProgramFolder);
  KeptBuild kept;
  kept.folder = CodeHash(suite, FilesBelow(draft / kFileRoot));
  kept.workloads = {kept.folder / kFileRoot};
  return kept;
}

std::string HashOfFilesIn(const fs::path& folder) {
  std::string hashes;
  for (const fs::path& file : FilesBelow(folder)) hashes += HashOfFile(file);
  return HashText(hashes);
}

// Without a recording, which stays on that machine. Each check records the program again.
KeptBuild CopyProgramOfOtherMachine(const Suite& suite, const LoadedFiles& loaded,
                                    const fs::path& draft) {
  KeepProgram(suite, loaded, draft / kProgramFolder);
  KeptBuild kept;
  kept.folder = HashOfFilesIn(draft);
  kept.program = kept.folder / kProgramFolder;
  return kept;
}

KeptBuild CopySuite(const Suite& suite, const LoadedFiles& loaded, const fs::path& draft) {
  if (suite.machine && suite.workloads.empty())
    return CopyProgramOfOtherMachine(suite, loaded, draft);
  if (suite.replayed) return CopyRecording(suite, suite.replayed->recording, draft);
  if (const auto stored = IndexOf(suite); stored && !stored->is_edited)
    return CopyRecording(suite, stored->recording, draft);
  const Listing listing = Listing::Of(suite);
  std::vector<fs::path> inputs = listing.inputs;
  KeptBuild kept;
  if (inputs.empty() && !loaded.data.empty()) {
    const std::set<std::string> in_order(loaded.data.begin(), loaded.data.end());
    inputs.assign(in_order.begin(), in_order.end());
    kept.ran_in = fs::canonical(suite.folder);
  }
  kept.folder = CodeHash(suite, inputs);
  if (suite.workloads.empty()) {
    const fs::path program = "bin" / suite.program.filename();
    kept.program = kept.folder / program;
    KeepFile(suite.program, draft / program);
    for (const auto& [name, path] : OwnLibraries(suite))
      KeepFile(path, draft / "lib" / fs::path(name).filename());
  }
  const auto place_of = [&](const fs::path& file) { return kFileRoot / file.relative_path(); };
  // For paths that start with "..".
  if (!kept.ran_in.empty()) CreateFolder(draft / place_of(kept.ran_in));
  const ProjectFiles project(suite);
  for (const fs::path& input : inputs) {
    const fs::path copy = draft / place_of(input);
    if (project.Contains(input)) {
      KeepFile(input, copy, /*is_code=*/false);
      continue;
    }
    // The build's hash covers what a link leads to, so a change there puts the build out of use.
    CreateFolder(copy.parent_path());
    fs::create_symlink(input, copy);
  }
  for (const fs::path& workload : listing.workloads)
    kept.workloads.push_back(kept.folder / place_of(workload));
  return kept;
}

KeptBuild MovedTo(const fs::path& parent, KeptBuild kept) {
  kept.folder = parent / kept.folder;
  if (!kept.program.empty()) kept.program = parent / kept.program;
  for (fs::path& workload : kept.workloads) workload = parent / workload;
  return kept;
}

void UseOwnLibraries(const fs::path& libraries, Suite& suite) {
  suite.PrependToList("LD_LIBRARY_PATH", libraries);
  for (const auto& [name, path] : OwnLibraries(suite)) {
    if (path.parent_path() != libraries) {
      throw NotKeepable(fmt::format("it would not load its own copy of {}", name));
    }
  }
}

}  // namespace

Suite KeptBuild::InPlaceOf(Suite current) const {
  const bool is_program_of_other_machine = program == folder / kProgramFolder;
  if (is_program_of_other_machine != (current.machine && current.workloads.empty()))
    throw NotKeepable(current.machine ? "it was saved without --on" : "it was saved with --on");
  if (current.machine) current.sent.push_back(folder);
  if (is_program_of_other_machine) {
    if (HashOfFilesIn(folder) != folder.filename())
      throw NotKeepable("its files are not those that were kept");
    current.start.is_stored = true;
    if (current.record) {
      current.record->runs_twice = true;
      current.record->foretells_gate = false;
    }
    return KeptProgramIn(program, current);
  }
  current.workloads.clear();
  if (program.empty()) {
    current.program = workloads.at(0);
    current = current.Found();
  } else {
    current.program = program;
    UseOwnLibraries(folder / "lib", current);
  }
  if (CodeHash(current, FilesBelow(folder / kFileRoot)) != folder.filename()) {
    throw NotKeepable(
        "its files are not those that were kept, or one outside the project has changed");
  }
  if (IndexOf(current)) return current;
  current.start.is_stored = true;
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

std::shared_ptr<const Suite> KeptBuild::ProgramInPlaceOf(const Suite& current) const {
  return RestoreProgram(folder / kProgramFolder, current);
}

bool KeptBuild::Covers(const fs::path& file) const {
  return IsInside(file, fs::canonical(folder)) ||
         std::ranges::any_of(FilesBelow(folder / kFileRoot), [&](const fs::path& own) {
           return fs::is_symlink(own) && fs::canonical(own) == file;
         });
}

std::vector<KeptBuild> KeptBuildsOf(const fs::path& baseline) {
  const fs::path path = KeptFolder(baseline) / kManifestName;
  std::vector<KeptBuild> builds;
  if (!fs::exists(path)) return builds;
  const Json manifest = ParseJson(ReadText(path), path);
  if (manifest.at("schema") != kManifestSchema ||
      manifest.at("baseline") != BaselineHash(ReadText(baseline), baseline)) {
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

KeptSuiteDraft::KeptSuiteDraft(const fs::path& baseline, std::vector<KeptBuild> earlier)
    : baseline_(baseline), drafts_(PrivateKeptFolder(baseline)), builds_(std::move(earlier)) {}

void KeptSuiteDraft::Add(const Suite& suite, const LoadedFiles& loaded,
                         const std::set<std::string>& cases, const std::string& origin) {
  if (IsScript(suite.program) && !suite.record)
    throw NotKeepable("it is a script, and a copy would start whatever is built next");
  const TemporaryFolder copy(drafts_.path());
  const KeptBuild relative = CopySuite(suite, loaded, copy.path());
  // Two origins may have the very same build.
  fs::remove_all(drafts_.path() / relative.folder);
  fs::rename(copy.path(), drafts_.path() / relative.folder);
  MovedTo(drafts_.path(), relative).InPlaceOf(suite);
  KeptBuild kept = MovedTo(KeptFolder(baseline_), relative);
  kept.cases = cases;
  kept.origin = origin;
  for (KeptBuild& earlier : builds_) {
    if (earlier.folder != kept.folder) continue;
    // The new copy will replace its files, which may have been kept from another place.
    earlier.workloads = kept.workloads;
    earlier.ran_in = kept.ran_in;
  }
  builds_.push_back(std::move(kept));
}

void KeptSuiteDraft::Commit(const std::string& baseline_text, const std::function<void()>& first) {
  const fs::path folder = KeptFolder(baseline_);
  Json builds = Json::array();
  for (const KeptBuild& build : builds_) {
    Json entry = {{"cases", build.cases}, {"origin", build.origin}, {"ran_in", build.ran_in}};
    if (!build.program.empty())
      entry["program"] = build.program.lexically_relative(folder).string();
    for (const fs::path& workload : build.workloads)
      entry["workloads"].push_back(workload.lexically_relative(folder).string());
    builds.push_back(entry);
  }
  const Json manifest = {{"schema", kManifestSchema},
                         {"baseline", BaselineHash(baseline_text, baseline_)},
                         {"builds", builds}};
  CreateFolder(folder);
  const Draft manifest_draft(folder / kManifestName, JsonLine(manifest) + '\n');
  first();
  for (const KeptBuild& build : builds_) {
    const fs::path draft = drafts_.path() / build.folder.filename();
    if (!fs::exists(draft)) continue;
    fs::remove_all(build.folder);
    fs::rename(draft, build.folder);
  }
  manifest_draft.Commit();
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const bool is_used = std::ranges::count(builds_, entry.path(), &KeptBuild::folder) > 0;
    if (entry.is_directory() && !is_used) fs::remove_all(entry.path());
  }
}

void WarnOfUnkeptSuite(const std::exception& cause) {
  std::cerr << "warning: the suite is not kept for later checks: " << TerminalText(cause) << '\n';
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
