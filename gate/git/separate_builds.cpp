#include "gate/git/separate_builds.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "gate/recording/record.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/listing.hpp"
#include "io/error.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

std::optional<BuildPeriod> BuildOf(const Suite& suite) {
  return (suite.replayed ? suite.replayed->program : suite).build;
}

// By the time of the last change to its inode, which no `cp -p` can set back.
bool WasWrittenBy(const std::optional<BuildPeriod>& build, const fs::path& file) {
  struct stat status {};
  if (!build || stat(file.c_str(), &status) != 0) return false;
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  return changed >= build->start && changed <= build->end;
}

}  // namespace

std::set<fs::path> FilesOf(const Suite& suite, const LoadedFiles& loaded) {
  if (suite.replayed) return FilesOf(suite.replayed->program, suite.replayed->loaded);
  std::set<fs::path> files = loaded.data;
  for (const auto& [name, path] : loaded.libraries) files.insert(path);
  if (!suite.workloads.empty()) {
    if (suite.machine) return files;  // which gives their inputs as data
    for (const fs::path& input : Listing::Of(suite).inputs) files.insert(fs::canonical(input));
    return files;
  }
  files.insert(loaded.programs.begin(), loaded.programs.end());
  files.insert(fs::canonical(suite.folder / suite.program));
  for (const auto& [name, path] : OwnLibraries(suite)) {
    if (!path.empty()) files.insert(fs::weakly_canonical(suite.folder / path));
  }
  return files;
}

std::optional<fs::path> FindOverwrittenFile(const Suite& base, const Suite& next) {
  for (const auto& [own, other] : {std::pair{&base, &next}, {&next, &base}}) {
    if (!own->replayed || !BuildOf(*other)) continue;
    for (const fs::path& file : FilesOf(*own, {})) {
      if (WasWrittenBy(BuildOf(*other), file)) return file;
    }
  }
  return std::nullopt;
}

void RequireSeparateBuilds(const Suite& base, const Suite& next,
                           const std::array<LoadedFiles, 2>& loaded) {
  std::optional<BuildPeriod> first = BuildOf(base);
  std::optional<BuildPeriod> second = BuildOf(next);
  if (!first && !second) return;
  if (!second || (first && first->start > second->start)) std::swap(first, second);
  // A program is recorded right after its build. Each side had its own file, if both builds wrote
  // it.
  const bool were_recorded_in_turn = base.replayed && next.replayed && first;
  const std::set<fs::path> of_base = FilesOf(base, loaded[0]);
  for (const fs::path& file : FilesOf(next, loaded[1])) {
    if (!of_base.contains(file)) continue;
    if (!WasWrittenBy(first, file) && (were_recorded_in_turn || !WasWrittenBy(second, file)))
      continue;
    throw UsageError(
        fmt::format("both sides use {}, and a build writes it, so one side would run the other's "
                    "code. Make the "
                    "build write into its own checkout, by a relative path",
                    file.string()));
  }
}

}  // namespace clgate
