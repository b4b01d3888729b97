#include "gate/remote/sent_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/remote/session.hpp"
#include "gate/remote/suite_files.hpp"
#include "gate/suites/interrupt.hpp"
#include "io/error.hpp"
#include "io/mapped_file.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"

namespace clgate::remote {
namespace {

namespace fs = std::filesystem;

// Calls `use` with a file's bytes as they are sent.
template <typename Use>
void WithBytes(const fs::path& file, bool is_code, Use use) {
  ThrowIfInterrupted();
  is_code ? use(MovableCopy(file)) : use(MappedFile(file).bytes());
}

// An argument or a variable, with each whole path of the project moved below `root`.
std::string WithPathsMoved(const std::string& text, const SuiteFiles& sent, const fs::path& root) {
  std::string moved;
  for (size_t at = 0; at < text.size(); moved += text[at++]) {
    const bool starts_path =
        text[at] == '/' &&
        (at == 0 || std::string_view("=:, ").find(text[at - 1]) != std::string::npos ||
         moved.ends_with("-I"));
    if (!starts_path) continue;
    const std::string path = text.substr(at, text.find_first_of(":,", at) - at);
    std::error_code unusable;
    const fs::path real = fs::weakly_canonical(path, unusable);
    const auto below = sent.files.lower_bound(real);
    const bool leads_to_sent = below != sent.files.end() && *below == real;
    const bool is_sent_folder = sent.folders.contains(real) && below != sent.files.end() &&
                                IsInside(*below, real) && !IsInside(sent.project.root(), real);
    if (!unusable && (leads_to_sent || is_sent_folder || sent.project.Contains(path)))
      moved += root;
  }
  return moved;
}

Suite AsItRunsThere(Suite suite, const SuiteFiles& sent, const fs::path& root) {
  const auto there = [&](const fs::path& path) {
    return path.is_absolute() ? root / path.relative_path() : path;
  };
  for (std::string& word : suite.arguments) word = WithPathsMoved(word, sent, root);
  for (auto& [name, value] : suite.environment) value = WithPathsMoved(value, sent, root);
  if (suite.record) suite.record->prepare = WithPathsMoved(suite.record->prepare, sent, root);
  suite.program = suite.workloads.empty() && RunsSystemProgram(suite) ? suite.program.filename()
                                                                      : there(suite.program);
  for (fs::path& workload : suite.workloads) workload = there(workload);
  suite.folder = there(suite.folder);
  suite.project_root = there(sent.project.root());
  for (const fs::path& file : sent.files) suite.project_files.insert(there(file));

  std::set<fs::path> folders;
  for (const auto& [name, path] : sent.libraries) folders.insert(there(path.parent_path()));
  // A last colon stands for the variable as it is there.
  for (const fs::path& folder : folders)
    suite.environment["LD_LIBRARY_PATH"].insert(0, folder.string() + ':');
  return suite;
}

}  // namespace

std::vector<Suite> SentFiles::Send(const std::vector<Suite>& suites, Session& session) {
  const auto there = [&](const fs::path& path) { return session.root() / path.relative_path(); };
  std::vector<Suite> moved;
  std::vector<std::pair<fs::path, bool>> sources;  // of the offer's files, and whether each is code
  Offer offer;
  for (const Suite& suite : suites) {
    const SuiteFiles own = FilesToSend(suite);
    moved.push_back(AsItRunsThere(suite, own, session.root()));
    offer.has_absolute_paths |= own.has_absolute_paths && suite.workloads.empty();
    for (const fs::path& folder : own.folders) offer.folders.insert(there(folder));
    for (const auto& [link, target] : own.links) offer.links[there(link)] = there(target);
    for (const fs::path& file : own.files) {
      if (!files_.insert(file).second) continue;
      const bool is_executable =
          (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
      WithBytes(file, sources.emplace_back(file, own.code.contains(file)).second,
                [&](std::string_view bytes) {
                  offer.files.push_back({there(file), is_executable, ChunksOf(bytes)});
                });
    }
  }

  std::set<std::string> lacking = session.Ask(offer);
  std::vector<std::string> names;
  for (size_t i = 0; i < sources.size(); ++i) {
    const auto is_lacking = [&](const Chunk& chunk) { return lacking.contains(chunk.name); };
    if (std::ranges::none_of(offer.files[i].chunks, is_lacking)) continue;
    names.push_back(sources[i].first.filename());
    WithBytes(sources[i].first, sources[i].second, [&](std::string_view bytes) {
      for (const auto& [name, size] : offer.files[i].chunks) {
        if (lacking.erase(name) > 0)
          session.Tell(ChunkBytes{name, std::string(bytes.substr(0, size))});
        bytes.remove_prefix(std::min<size_t>(size, bytes.size()));
      }
    });
  }
  if (!names.empty())
    session.Say(fmt::format("Sent {}: {}", Counted(names.size(), "file"), FirstFew(names)));
  return moved;
}

bool SentFiles::Has(const fs::path& path) const {
  std::error_code absent;
  return files_.contains(fs::canonical(path, absent));
}

LoadedFiles SentFiles::Here(const UsedFiles& used) const {
  LoadedFiles loaded = used.loaded;
  const auto is_unknown = [&](const fs::path& path) { return !files_.contains(path); };
  loaded.EraseIf(is_unknown);
  for (const auto& [path, hash] : used.outside) {
    if (is_unknown(path)) continue;
    if (HashOfFile(path) != hash)
      throw UsageError(fmt::format(
          "the suite uses the other machine's own {}, which is not as it is here. Name it by a "
          "relative path",
          path.string()));
    loaded.data.insert(path);
    loaded.far_data.erase(path);
  }
  return loaded;
}

std::vector<fs::path> SentFiles::Here(std::vector<fs::path> paths) const {
  std::erase_if(paths, [&](const fs::path& path) { return !Has(path); });
  return paths;
}

}  // namespace clgate::remote
