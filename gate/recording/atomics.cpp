#include "gate/recording/atomics.hpp"

#include <algorithm>

#include "clc/lexer.hpp"
#include "io/file.hpp"
#include "io/pattern.hpp"

namespace clgate {
namespace {

std::vector<clc::Token> TokensOf(const recorder::ProgramRecord& program,
                                 const Recording& recording) {
  if (program.form != "sources") return {};
  std::string text;
  const auto folder =
      recording.PathOf(std::filesystem::path(recorder::kProgramsFolder) / program.id);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) text += ReadFile(entry) + '\n';
  }
  return clc::Lex(text);
}

bool IsAtomic(const clc::Token& token) {
  return token.is_name() && (token.text.find("atomic_") != std::string::npos ||
                             token.text.find("atom_") != std::string::npos);
}

// Whether the kernel uses the value of a counting atomic, as `out[atomic_inc(n)] = x` does and a
// histogram's `atomic_inc(bin);` does not. All its definitions count, since a macro may choose one.
bool UsesResultOfCounting(const std::string& kernel, clc::Tokens tokens) {
  static const Pattern kCounting("(atomic|atom)_(inc|dec|add|sub|fetch_add|fetch_sub).*");
  const auto is_such_use = [](const clc::Token& before, const clc::Token& call) {
    return IsAtomic(call) && kCounting.MatchesWhole(call.text) &&
           std::string_view("=[(+*,").find(before.text[0]) != std::string_view::npos;
  };
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    if (tokens[i - 1] != "void" || tokens[i] != kernel || tokens[i + 1] != "(") continue;
    const clc::Tokens body = clc::Enclosed(tokens.subspan(i), "{", "}");
    if (std::ranges::adjacent_find(body, is_such_use) != body.end()) return true;
  }
  return false;
}

}  // namespace

void NoteAtomics(Recording& recording) {
  std::map<std::string, std::vector<clc::Token>> programs;
  for (UseRecord& use : recording.uses) {
    for (LaunchRecord& sample : use.samples) {
      if (!sample.not_replayable_reason.empty()) continue;
      const auto [entry, is_new] = programs.try_emplace(sample.program.id);
      std::vector<clc::Token>& tokens = entry->second;
      if (is_new) tokens = TokensOf(sample.program, recording);
      sample.uses_atomics = std::ranges::any_of(tokens, IsAtomic);
      sample.ignores_order = sample.uses_atomics && UsesResultOfCounting(use.kernel, tokens);
    }
  }
}

}  // namespace clgate
