#include "gate/git/worktree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <thread>

#include "gate/git/separate_builds.hpp"
#include "gate/git/stale_build.hpp"
#include "gate/git/submodules.hpp"
#include "gate/recording/record.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/listing.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"

namespace clgate {

namespace fs = std::filesystem;

namespace {

constexpr const char* kOnlyWhatGitHas =
    "A revision's checkout holds only what git has, so a generated file must be made by --build";

std::chrono::nanoseconds FileClockNow() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

std::optional<BuildPeriod> RunBuild(const std::string& command, const fs::path& folder,
                                    const Environment& environment) {
  if (command.empty()) return std::nullopt;
  // The clock moves in ticks, and what was written in this one came before the build.
  for (const auto tick = FileClockNow(); FileClockNow() == tick;)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  const std::chrono::nanoseconds start = FileClockNow();
  const std::string place = fs::canonical(folder);
  std::cerr << "Building in " << place << ": " << command << '\n';
  Child shell({{"sh", "-c", "exec >&2\n" + command}, environment, folder}, Child::Role::kShown);
  if (const Ending ending = shell.Wait(); !ending.succeeded()) {
    throw std::runtime_error(fmt::format(
        "{}, at {}, does not build: the command {}", place,
        AskGit(folder, {"rev-parse", "--short", "HEAD"}).value_or("no commit"), ending.Text()));
  }
  return {{start, std::chrono::system_clock::now().time_since_epoch()}};
}

Suite Built(const std::string& command, Suite wanted, const Environment& for_build = {}) {
  wanted.build = RunBuild(command, wanted.folder, for_build);
  Suite suite = wanted.Found();
  static const Pattern kMark(R"(\{worktree\})");
  for (auto& [name, value] : suite.environment) {
    if (kMark.IsFoundIn(value)) value = kMark.ReplacedIn(value, RepositoryRoot(wanted.folder));
  }
  return suite;
}

}  // namespace

Suite BuildHere(const std::string& command, const Suite& wanted) {
  const Suite found = Built(command, wanted);
  RequireUpToDate(found);
  Suite suite = Recorded(found);
  if (suite.replayed) RequireUpToDate(found, suite.replayed->loaded);
  return suite;
}

Worktree::Worktree(const std::string& commit, const std::vector<TreeEntry>& changes)
    : repository_(RepositoryRoot()) {
  Git(repository_, {"worktree", "add", "--detach", root_, commit});
  try {
    for (const TreeEntry& change : changes) Apply(change);
    FillSubmodules(root_, repository_);
  } catch (...) {
    Remove();
    throw;
  }
}

void Worktree::Apply(const TreeEntry& change) const {
  if (change.mode.empty()) {
    Git(root_, {"--literal-pathspecs", "rm", "--force", "--ignore-unmatch", "--", change.path});
    return;
  }
  Git(root_, {"update-index", "--add", "--replace", "--cacheinfo", change.mode, change.object,
              change.path});
  Git(root_, {"checkout-index", "--force", "--", change.path});
}

// A build may have edited tracked files, which would stop the next checkout.
void Worktree::Leave() const {
  Git(root_, {"reset", "--hard", "--no-recurse-submodules"});
  EmptySubmodules(root_);
}

void Worktree::MoveTo(const std::string& commit) const {
  Leave();
  Git(root_, {"reset", "--hard", "--no-recurse-submodules", commit});
  FillSubmodules(root_, repository_);
}

std::string Worktree::Bisect(std::vector<std::string> arguments) const {
  Leave();
  arguments.insert(arguments.begin(), {"git", "-c", "submodule.recurse=false", "bisect"});
  Child git({arguments, {{"LC_ALL", "C"}}, root_}, Child::Role::kCaptured);
  const Ending ending = git.Wait();
  // It also fails when only skipped commits are left, which is an answer.
  if (!ending.succeeded() && git.output().Whole().find("'skip'ped") == std::string::npos) {
    throw UsageError("git bisect " + ending.Text() +
                     LastLines(git.output().Whole() + git.errors().Whole()));
  }
  FillSubmodules(root_, repository_);
  return std::string(Trim(git.output().Whole()));
}

void Worktree::Remove() const noexcept {
  try {
    Git(repository_, {"worktree", "remove", "--force", root_});
  } catch (...) {
    std::cerr << "warning: a worktree's entry is left; remove it with: git worktree prune\n";
  }
}

fs::path Worktree::Counterpart(const fs::path& path) const {
  // Links inside the repository are not followed: the user's build folder may be one.
  fs::path inside = fs::absolute(path).lexically_normal().lexically_relative(repository_);
  if (*inside.begin() == "..") inside = fs::weakly_canonical(path).lexically_relative(repository_);
  return inside.empty() || *inside.begin() == ".." ? fs::absolute(path) : root_ / inside;
}

Suite Worktree::BuildSuite(const std::string& command, Suite wanted) const {
  const std::string name = wanted.program;
  const bool is_shared = wanted.record && IsInstalled(wanted);
  wanted.program = is_shared ? fs::absolute(wanted.Found().program) : Counterpart(wanted.program);
  wanted.folder = Counterpart(".");
  wanted.start.is_stored = true;
  for (fs::path& path : wanted.sent) path = Counterpart(path);
  const bool needs_no_build = wanted.record || Suite::NamesWorkloads(wanted.program);
  if (command.empty() && !(needs_no_build && fs::exists(wanted.program))) {
    throw UsageError(
        fmt::format("{} is no {} at {}. A suite must exist in both revisions, "
                    "and a binary needs --build{}",
                    name, wanted.record ? "file" : "workload file or folder",
                    Git(root_, {"rev-parse", "--short", "HEAD"}),
                    wanted.record ? "" : ". A program that is no benchmark needs --record"));
  }
  CreateFolder(wanted.folder);  // git has no empty folder, and none that it ignores
  Suite shell{"/bin/sh"};
  const FileLog build_log(shell);
  const Suite built = Built(command, wanted, shell.environment);
  for (const fs::path& file : build_log.Read("").data) {
    if (IsSourceFile(file) && HasBeenEdited(file))
      throw UsageError(fmt::format(
          "the revision's build reads {} from the working tree; name it by a relative path",
          file.string()));
  }
  Suite suite = Recorded(built);
  if (built.record) {
    for (const auto& [library, path] : OwnLibraries(built))
      RequireNotOfWorkingTree(fs::weakly_canonical(wanted.folder / path));
  }
  if (suite.machine) return suite;  // what it reads is known only after its gate
  if (suite.replayed) {
    RequireOwnFiles(suite.replayed->loaded, {}, /*has_failed=*/false);
    if (command.empty()) RequireSomethingOfOwn(suite, {});
  } else if (!suite.workloads.empty() || HasFlag(suite.arguments, "--workload")) {
    RequireOwnInputs(suite);
  }
  return suite;
}

// Otherwise the base would be today's program, and any change to that would pass.
void Worktree::RequireSomethingOfOwn(const Suite& suite, const LoadedFiles& loaded) const {
  const Suite& named = suite.replayed ? suite.replayed->program : suite;
  if (std::ranges::any_of(FilesOf(suite, loaded),
                          [&](const fs::path& file) { return IsInside(file, root_); }))
    return;
  throw UsageError(fmt::format(
      "{} is outside the repository and reads nothing of the revision, so it would be "
      "gated against itself. Give --build the command that makes it inside the checkout",
      (named.workloads.empty() ? named.program : named.workloads.front()).string()));
}

bool Worktree::HasBeenEdited(const fs::path& file) const {
  const fs::path own = Counterpart(file);
  return !IsInside(file, root_) && fs::is_regular_file(own) && ReadFile(own) != ReadFile(file);
}

// As an interpreter is: on the PATH, or behind a link in a virtual environment.
bool Worktree::IsInstalled(const Suite& wanted) const {
  try {
    const fs::path program = wanted.Found().program;
    const bool is_on_path = !wanted.program.has_parent_path() && !fs::exists(wanted.program);
    return is_on_path ||
           (fs::is_symlink(program) && !IsInside(fs::canonical(program), repository_) &&
            !fs::exists(fs::symlink_status(Counterpart(program))));
  } catch (const UsageError&) {
    return false;  // the build has yet to make it
  }
}

void Worktree::RequireOwnInputs(const Suite& suite) const {
  Listing listing;
  try {
    listing = Listing::Of(suite);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("in the revision: {}\n{}", error.what(), kOnlyWhatGitHas),
                     error.detail());
  }
  for (const fs::path& input : listing.inputs) RequireNotOfWorkingTree(fs::canonical(input));
  for (const fs::path& absent : listing.absent_inputs) {
    if (IsInside(absent, root_))
      RequireTrackedIfAbsent(repository_ / absent.lexically_relative(root_));
  }
}

void Worktree::RequireOwnFiles(const LoadedFiles& here, const LoadedFiles& in_working_tree,
                               bool has_failed) const {
  for (const fs::path& file : here.data) RequireNotOfWorkingTree(file);
  for (const auto& [name, library] : here.libraries) RequireNotOfWorkingTree(library);
  // Another machine may share this one's folders.
  for (const fs::path& file : here.far_files) RequireNotOfWorkingTree(file);
  // Which files it sought in vain is not known, so this asks only when something has gone wrong.
  if (!has_failed) return;
  for (const fs::path& file : in_working_tree.data) RequireTrackedIfAbsent(file);
}

// Both sides would read the edited file, and the edit would pass unseen.
void Worktree::RequireNotOfWorkingTree(const fs::path& read) const {
  const fs::path input = SourceOf(read);
  const fs::path own = Counterpart(input);
  if (own == input || IsInside(input, root_) || !fs::is_regular_file(own)) return;
  throw UsageError(
      fmt::format("the revision's suite reads {} from the working tree; {}", input.string(),
                  input.extension() == ".py" ? "an editable install does that. Put the package's "
                                               "folder in PYTHONPATH, as a relative path"
                                             : "name it by a relative path"));
}

// The revision would fail for want of the file, and the change would seem to have fixed it.
void Worktree::RequireTrackedIfAbsent(const fs::path& in_working_tree) const {
  if (!fs::is_regular_file(in_working_tree) || fs::exists(Counterpart(in_working_tree)) ||
      AskGit(in_working_tree.parent_path(), {"--literal-pathspecs", "ls-files", "--error-unmatch",
                                             "--", in_working_tree.filename()})) {
    return;
  }
  throw UsageError(
      fmt::format("the revision lacks {}, which the working tree has and git does not. {}",
                  in_working_tree.lexically_proximate(repository_).string(), kOnlyWhatGitHas));
}

}  // namespace clgate
