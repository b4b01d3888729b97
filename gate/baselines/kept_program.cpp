#include "gate/baselines/kept_program.hpp"

#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "gate/git/project_files.hpp"
#include "gate/git/separate_builds.hpp"
#include "gate/recording/program_run.hpp"
#include "gate/suites/libraries.hpp"
#include "io/error.hpp"
#include "io/json_text.hpp"

namespace clgate {

namespace {

namespace fs = std::filesystem;

constexpr const char* kCommandFile = "command";
constexpr const char* kTree = "tree";
constexpr const char* kLibraries = "lib";

fs::path PlaceIn(const fs::path& folder, const fs::path& file) {
  return folder / kTree / file.relative_path();
}

// With its time, by which Python knows that a compiled module is current.
void CopyWithTime(const fs::path& from, const fs::path& to) {
  CreateFolder(to.parent_path());
  fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  fs::last_write_time(to, fs::last_write_time(from));
}

// Its code and its inputs, but not the system's.
std::set<fs::path> OwnFilesOf(const Suite& program, const LoadedFiles& loaded,
                              const ProjectFiles& project) {
  std::set<fs::path> files;
  for (const fs::path& file : FilesOf(program, loaded)) files.insert({file, SourceOf(file)});
  std::erase_if(files, [&](const fs::path& file) {
    return !fs::exists(file) || IsSystemFile(file) || !project.Contains(file);
  });
  return files;
}

struct Restored {
  TemporaryFolder folder;
  Suite program;
};

// Throws unless each file is in the copy, or is still as the copy has it.
void RequireOwnCopies(const Restored& restored, const Suite& current) {
  const fs::path root = fs::canonical(restored.folder.path());
  Suite logged = restored.program;
  const FileLog log(logged);
  RunWithRecorder(logged, TemporaryFolder().path(), recorder::Mode::kTimed);
  const LoadedFiles loaded = log.Read("");
  const ProjectFiles project(current);
  for (const fs::path& read : FilesOf(restored.program, loaded)) {
    const fs::path file = SourceOf(read);
    if (IsInside(file, root) || IsSystemFile(file) || !fs::exists(file) || !project.Contains(file))
      continue;
    const fs::path copy = PlaceIn(root, file);
    if (!fs::exists(copy) || MovableCopy(copy) != MovableCopy(file))
      throw Error(fmt::format("it uses {} as that is today", file.string()));
  }
}

}  // namespace

void KeepProgram(const Suite& program, const LoadedFiles& loaded, const fs::path& folder) {
  const ProjectFiles project(program);
  std::set<fs::path> files = OwnFilesOf(program, loaded, project);
  for (const fs::path& file : loaded.written) {
    if (!fs::exists(file) || !project.Contains(file)) continue;
    CreateFolder(PlaceIn(folder, file).parent_path());
    if (loaded.rewritten.contains(file)) files.insert(file);
  }
  const fs::path binary = fs::canonical(program.folder / program.program);
  for (const fs::path& file : files) {
    const bool is_code = file == binary || loaded.programs.contains(file);
    is_code ? KeepFile(file, PlaceIn(folder, file)) : CopyWithTime(file, PlaceIn(folder, file));
  }
  for (const auto& [name, path] : OwnLibraries(program)) {
    if (!path.empty())
      KeepFile(program.folder / path, folder / kLibraries / fs::path(name).filename());
  }
  const fs::path ran_in = fs::canonical(program.folder);
  CreateFolder(PlaceIn(folder, ran_in));
  WriteFile(folder / kCommandFile,
            JsonLine({{"program", files.contains(binary) ? binary : ""}, {"folder", ran_in}}));
}

Suite KeptProgramIn(const fs::path& folder, Suite current) {
  const Json command = ParseJson(ReadText(folder / kCommandFile), folder / kCommandFile);
  const std::string binary = command.at("program");
  current.program = binary.empty() ? fs::absolute(current.program) : PlaceIn(folder, binary);
  current.folder = PlaceIn(folder, command.at("folder").get<std::string>());
  current.build.reset();
  if (!fs::exists(folder / kLibraries)) return current;
  // This machine's own library path means nothing on another.
  if (current.machine) current.environment.try_emplace("LD_LIBRARY_PATH");
  current.PrependToList("LD_LIBRARY_PATH", folder / kLibraries);
  return current;
}

std::shared_ptr<const Suite> RestoreProgram(const fs::path& folder, const Suite& current) {
  if (!fs::exists(folder / kCommandFile)) return nullptr;
  const auto restored = std::make_shared<Restored>();
  const fs::path& root = restored->folder.path();
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      const fs::path copy = root / entry.path().lexically_relative(folder);
      entry.is_directory() ? CreateFolder(copy) : CopyWithTime(entry, copy);
    }
    restored->program = KeptProgramIn(root, current);
    RequireOwnCopies(*restored, current);
  } catch (const std::exception& error) {
    std::cerr << "warning: the kept program cannot be timed: " << TerminalText(error) << '\n';
    return nullptr;
  }
  return {restored, &restored->program};
}

}  // namespace clgate
