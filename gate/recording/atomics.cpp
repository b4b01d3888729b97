#include "gate/recording/atomics.hpp"

#include "io/file.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

std::string TextOf(const recorder::ProgramRecord& program, const Recording& recording) {
  std::string text;
  if (program.form != "sources") return text;
  const auto folder =
      recording.PathOf(std::filesystem::path(recorder::kProgramsFolder) / program.id);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) text += ReadFile(entry);
  }
  return text;
}

// Those of all the definitions, since the preprocessor chooses among them.
std::string BodiesOf(const std::string& kernel, std::string_view text) {
  std::string bodies;
  for (size_t at = 0; (at = text.find(kernel, at)) != std::string_view::npos;) {
    const bool is_declared = Trim(text.substr(0, at)).ends_with("void");
    at += kernel.size();
    if (!is_declared || !Trim(text.substr(at)).starts_with('(')) continue;
    at = text.find('{', at);
    for (int depth = 0; at < text.size() && (depth > 0 || text[at] == '{'); ++at) {
      depth += (text[at] == '{' ? 1 : 0) - (text[at] == '}' ? 1 : 0);
      bodies += text[at];
    }
  }
  return bodies;
}

// As in `out[atomic_inc(n)] = x`, and not in a histogram's `atomic_inc(bin);`.
bool UsesResultOfCounting(std::string_view body) {
  for (const char* call :
       {"atomic_inc", "atomic_dec", "atomic_add", "atomic_sub", "atomic_fetch_add",
        "atomic_fetch_sub", "atom_inc", "atom_dec", "atom_add", "atom_sub"}) {
    for (size_t at = 0; (at = body.find(call, at + 1)) != std::string_view::npos;) {
      const char before = Trim(body.substr(0, at)).back();
      if (std::string_view("=[(+*,").find(before) != std::string_view::npos) return true;
    }
  }
  return false;
}

}  // namespace

void NoteAtomics(Recording& recording) {
  std::map<std::string, std::string> texts;
  for (UseRecord& use : recording.uses) {
    for (LaunchRecord& sample : use.samples) {
      if (!sample.obstacle.empty()) continue;
      const auto [entry, is_new] = texts.try_emplace(sample.program.id);
      std::string& text = entry->second;
      if (is_new) text = TextOf(sample.program, recording);
      sample.uses_atomics =
          text.find("atomic_") != std::string::npos || text.find("atom_") != std::string::npos;
      sample.ignores_order =
          sample.uses_atomics && UsesResultOfCounting(BodiesOf(use.kernel, text));
    }
  }
}

}  // namespace clgate
