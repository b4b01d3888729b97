#include "gate/remote/suite_files.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "gate/git/repository.hpp"
#include "gate/git/stale_build.hpp"
#include "gate/remote/named_paths.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "protocol/result_format.hpp"

namespace clgate::remote {
namespace {

namespace fs = std::filesystem;

bool IsHiddenName(const fs::path& name) {
  return name.string().starts_with('.') && name != "." && name != "..";
}

bool IsJson(const fs::path& file) {
  return Lowercase(file.extension().string()).starts_with(".json");
}

bool IsKernelFile(const fs::path& file) {
  const fs::path ending = file.extension();
  return ending == ".cl" || ending == ".clh" || ending == ".spv";
}

class FileSearch {
 public:
  explicit FileSearch(const Suite& suite) : suite_(suite), result_{ProjectFiles(suite)} {
    Reach(fs::current_path());
    search_folders_.insert(Reach(suite.folder));
    for (const fs::path& path : suite.sent) AddSent(path);
    for (const fs::path& path : suite.workloads) AddWorkloads(path);
    if (suite.workloads.empty()) AddProgram();
    AddArguments();
    // A header may lie in a folder that only a later file names.
    for (size_t known = 0; known != result_.files.size() + search_folders_.size();) {
      known = result_.files.size() + search_folders_.size();
      for (const fs::path& folder : std::set(search_folders_)) Search(folder);
    }
  }

  SuiteFiles Take() { return std::move(result_); }

 private:
  // Notes the folders and links on the way to a path, and returns its real path.
  fs::path Reach(const fs::path& path) {
    fs::path real;
    for (const fs::path& part : fs::absolute(path)) {
      if (part.empty() || part == ".") continue;
      real = part == ".." ? real.parent_path() : real / part;
      if (fs::is_symlink(real) && fs::exists(real))
        real = result_.links.emplace(real, fs::canonical(real)).first->second;
      if (fs::is_directory(real)) result_.folders.insert(real);
    }
    return real;
  }

  bool IsOfProject(const fs::path& path) const {
    std::error_code unreachable;
    const fs::path real = fs::canonical(path, unreachable);
    if (unreachable || IsSystemFile(real) || !result_.project.Contains(real)) return false;
    const fs::path below = IsInside(real, result_.project.root())
                               ? real.lexically_relative(result_.project.root())
                               : real.filename();
    return std::none_of(below.begin(), below.end(), IsHiddenName);
  }

  const std::set<std::string>& NamesIn(const fs::path& folder) {
    const auto [names, is_new] = names_.try_emplace(folder);
    if (std::error_code unreadable; is_new) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable))
        names->second.insert(entry.path().filename());
    }
    return names->second;
  }

  // Calls `visit` for what is no folder in a folder and below it. It follows a link to a folder if
  // `follows` says so.
  template <typename Follows, typename Visit>
  void Walk(const fs::path& folder, std::set<fs::path>& entered, Follows follows, Visit visit) {
    if (!entered.insert(fs::canonical(folder)).second) return;
    for (const std::string& name : NamesIn(folder)) {
      const fs::path path = folder / name;
      if (IsHiddenName(name) || !fs::exists(path) || (fs::is_symlink(path) && !follows(path)))
        continue;
      fs::is_directory(path) ? Walk(Reach(path), entered, follows, visit) : visit(path);
    }
  }

  void AddFile(const fs::path& path) {
    if (fs::is_regular_file(path)) result_.files.insert(Reach(path));
  }

  void AddFolder(const fs::path& folder) {
    std::set<fs::path> entered;
    const fs::path real = Reach(folder);
    Walk(
        real, entered,
        [&](const fs::path& link) {
          return IsOfProject(link) || IsInside(fs::canonical(link), real);
        },
        [&](const fs::path& file) { AddFile(file); });
  }

  void AddSent(const fs::path& path) {
    // A base's checkout lacks what git ignores.
    if (fs::exists(path)) fs::is_directory(path) ? AddFolder(path) : AddFile(path);
  }

  void AddWorkloads(const fs::path& named) {
    if (!fs::is_directory(named)) return AddWithWhatItNames(named);
    if (fs::exists(named / kRecordingIndex)) return AddFolder(named);
    const fs::path top = Reach(named);
    const auto follows = [&](const fs::path& link) {
      const fs::path target = fs::canonical(link);
      if (IsInside(top, target) || !(fs::is_directory(link) || IsJson(link))) return false;
      if (IsOfProject(link) || result_.folders.contains(target) || result_.files.contains(target))
        return true;
      // Otherwise its cases would be missing on both sides, and nothing would fail.
      throw UsageError(fmt::format(
          "{} leads out of the project, so it does not go to another machine. Give it to --send",
          link.string()));
    };
    std::set<fs::path> entered;
    Walk(top, entered, follows, [&](const fs::path& file) {
      if (IsJson(file) && HasWordsOfWorkload(ReadText(file))) AddWithWhatItNames(file);
    });
  }

  void AddProgram() {
    AddTracked(result_.project.root());
    if (RunsSystemProgram(suite_)) return;
    std::vector<fs::path> code = {suite_.program};
    result_.libraries = OwnLibraries(suite_);
    for (const auto& [name, path] : result_.libraries) code.push_back(path);
    for (const fs::path& file : code) {
      result_.code.insert(Reach(file));
      AddWithWhatItNames(file);
    }
    search_folders_.insert(Reach(suite_.program).parent_path());
  }

  // With the sources that git would track once they are added.
  void AddTracked(const fs::path& checkout) {
    if (!fs::exists(checkout / ".git")) return;
    for (const TreeEntry& entry : IndexOf(checkout)) {
      const fs::path path = checkout / entry.path;
      if (!fs::is_symlink(path) || IsOfProject(path))
        entry.is_submodule() ? AddTracked(path) : AddFile(path);
    }
    for (const std::string& name :
         GitList(checkout, {"ls-files", "-z", "--others", "--exclude-standard"})) {
      if ((IsSourceFile(name) || name.ends_with(".py")) && IsOfProject(checkout / name))
        AddFile(checkout / name);
    }
  }

  void AddArguments() {
    Words words;
    for (const std::string& word : suite_.arguments) AddWords(word, words);
    for (const auto& [name, value] : suite_.environment) AddWords(value, words);
    if (suite_.record) AddWords(suite_.record->prepare, words);
    for (const std::string& word : words) {
      const fs::path path = suite_.folder / word;
      // An output needs its folder.
      if (IsOfProject(path.parent_path())) Reach(path.parent_path());
      if (!IsOfProject(path)) continue;
      const fs::path real = fs::canonical(path);
      if (!fs::is_directory(real)) {
        AddWithWhatItNames(path);
      } else if (!IsInside(result_.project.root(), real)) {
        AddFolder(path);
      }
    }
    AddLooseWords(words);
  }

  void AddWithWhatItNames(const fs::path& path) {
    AddFile(path);
    const fs::path file = Reach(path);
    if (!fs::is_regular_file(file) || !scanned_.insert(file).second) return;
    const bool is_workload = IsJson(file);
    const Words words = is_workload ? WordsOfWorkload(file) : WordsOfCode(file);
    // A workload's paths start where it was found, which may be a link.
    const fs::path folder = Reach(fs::absolute(path).parent_path());
    for (const std::string& word : words) {
      Follow(folder, word, is_workload);
      if (!is_workload) Follow(suite_.folder, word, /*is_of_workload=*/false);
    }
    AddLooseWords(words);
  }

  // Code is full of words that are no paths, so a file that it names must have an ending.
  void Follow(const fs::path& folder, const std::string& word, bool is_of_workload) {
    const std::string first = word.substr(0, word.find('/'));
    if (word.find('*') != std::string::npos) {
      if (is_of_workload) FollowPattern(folder, word);
      return;
    }
    if (!first.empty() && first != "." && first != ".." && !NamesIn(folder).contains(first)) return;
    const fs::path path = folder / word;
    if (!IsOfProject(path)) return;
    if (fs::is_directory(path)) {
      const bool has_kernels = std::ranges::any_of(NamesIn(path), IsKernelFile);
      result_.has_absolute_paths |= first.empty() && has_kernels;
      search_folders_.insert(Reach(path));
    } else if (is_of_workload || path.has_extension()) {
      result_.has_absolute_paths |= first.empty() && !(IsSourceFile(path) && !IsKernelFile(path));
      AddWithWhatItNames(path);
      if (is_of_workload) search_folders_.insert(Reach(path.parent_path()));
    }
  }

  void FollowPattern(const fs::path& folder, const fs::path& pattern) {
    const fs::path first = *pattern.begin();
    const fs::path rest = pattern.lexically_relative(first);
    if (first.string().find('*') == std::string::npos) return FollowPattern(folder / first, rest);
    for (const std::string& name : NamesIn(folder)) {
      if (fnmatch(first.c_str(), name.c_str(), FNM_PERIOD) == 0)
        Follow(folder, rest == "." ? fs::path(name) : name / rest, /*is_of_workload=*/true);
    }
  }

  // A program may put a folder before a name.
  void AddLooseWords(const Words& words) {
    for (const std::string& word : words) {
      if (word.find('.') != std::string::npos && word.find_first_not_of("./") != std::string::npos)
        loose_words_.insert(word.substr(word.find_first_not_of('/')));
    }
  }

  void Search(const fs::path& folder) {
    for (const std::string& word : Words(loose_words_))
      Follow(folder, word, /*is_of_workload=*/false);
    // A program may also put an ending after a name.
    for (const std::string& name : NamesIn(folder)) {
      if (suite_.workloads.empty() && IsKernelFile(name))
        Follow(folder, name, /*is_of_workload=*/false);
    }
  }

  const Suite& suite_;
  SuiteFiles result_;
  std::set<fs::path> scanned_;
  // Each of these words is tried in each of these folders.
  Words loose_words_;
  std::set<fs::path> search_folders_;
  std::map<fs::path, std::set<std::string>> names_;  // by folder
};

}  // namespace

SuiteFiles FilesToSend(const Suite& suite) { return FileSearch(suite).Take(); }

bool RunsSystemProgram(const Suite& suite) { return IsSystemFile(fs::canonical(suite.program)); }

}  // namespace clgate::remote
