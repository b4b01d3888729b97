#include "gate/recording/source_facts.hpp"

#include <algorithm>

#include "clc/variables.hpp"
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

// Of all the kernel's definitions, since a macro may choose one.
std::vector<clc::Tokens> BodiesOf(const std::string& kernel, clc::Tokens tokens) {
  std::vector<clc::Tokens> bodies;
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    // The ")" ends a macro that stands for "kernel void".
    if ((tokens[i - 1] == "void" || tokens[i - 1] == ")") && tokens[i] == kernel &&
        tokens[i + 1] == "(")
      bodies.push_back(clc::Enclosed(tokens.subspan(i), "{", "}"));
  }
  return bodies;
}

bool IsAtomic(const clc::Token& token) {
  return token.is_name() && (token.text.find("atomic_") != std::string::npos ||
                             token.text.find("atom_") != std::string::npos);
}

// Whether the kernel uses the value of a counting atomic, as `out[atomic_inc(n)] = x` does and a
// histogram's `atomic_inc(bin);` does not.
bool UsesResultOfCounting(const std::string& kernel, clc::Tokens tokens) {
  static const Pattern kCounting("(atomic|atom)_(inc|dec|add|sub|fetch_add|fetch_sub).*");
  const auto is_such_use = [](const clc::Token& before, const clc::Token& call) {
    return IsAtomic(call) && kCounting.MatchesWhole(call.text) &&
           std::string_view("=[(+*,").find(before.text[0]) != std::string_view::npos;
  };
  return std::ranges::any_of(BodiesOf(kernel, tokens), [&](clc::Tokens body) {
    return std::ranges::adjacent_find(body, is_such_use) != body.end();
  });
}

struct LexedProgram {
  std::vector<clc::Token> tokens;
  std::set<std::string> variables = clc::ProgramVariablesIn(tokens);
};

// The first launches of the kernels before `use` that may have set its program's variables: those
// that name one, or all of the program's if none does.
std::vector<LaunchRecord> SetupOf(const UseRecord& use, const Recording& recording,
                                  const LexedProgram& text) {
  const auto names_one = [&](clc::Tokens body) {
    return std::ranges::any_of(
        body, [&](const clc::Token& token) { return text.variables.contains(token.text); });
  };
  std::vector<LaunchRecord> all, naming;
  for (const UseRecord& earlier : recording.uses) {
    if (&earlier == &use) break;
    LaunchRecord launch = FirstOf(earlier);
    if (!launch.not_replayable_reason.empty() || launch.program.id != FirstOf(use).program.id)
      continue;
    launch.setup.clear();
    launch.kernel = earlier.kernel;
    all.push_back(launch);
    if (std::ranges::any_of(BodiesOf(earlier.kernel, text.tokens), names_one))
      naming.push_back(launch);
  }
  return naming.empty() ? all : naming;
}

}  // namespace

void NoteSourceFacts(Recording& recording) {
  std::map<std::string, LexedProgram> programs;
  for (UseRecord& use : recording.uses) {
    for (LaunchRecord& sample : use.samples) {
      if (!sample.not_replayable_reason.empty()) continue;
      if (!programs.contains(sample.program.id))
        programs.emplace(sample.program.id, LexedProgram{TokensOf(sample.program, recording)});
      const LexedProgram& text = programs.at(sample.program.id);
      sample.uses_atomics = std::ranges::any_of(text.tokens, IsAtomic);
      sample.ignores_order = sample.uses_atomics && UsesResultOfCounting(use.kernel, text.tokens);
      sample.has_variables = !text.variables.empty();
      if (sample.has_variables) sample.setup = SetupOf(use, recording, text);
    }
  }
}

}  // namespace clgate
