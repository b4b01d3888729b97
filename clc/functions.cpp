#include "clc/functions.hpp"

#include <algorithm>
#include <utility>

#include "clc/macros.hpp"

namespace clgate::clc {
namespace {

bool IsQualifier(std::string_view word) {
  return IsOneOf(word.substr(std::min(word.find_first_not_of('_'), word.size())),
                 {"const", "volatile", "global", "local", "constant", "private", "generic",
                  "restrict", "restrict__"});
}

// The names that are declared from `first` on, as in "a, *b = 0, c[2];".
void AddDeclaredNames(Words words, size_t first, std::set<std::string>& names) {
  bool is_wanted = true;
  for (size_t at = first; at < words.size() && !IsOneOf(words[at], {";", ")"});
       at = ClosingOf(words, at) + 1) {
    const std::string& word = words[at];
    if (word == "*" || IsQualifier(word)) continue;
    // A second name in a row follows another type, as in a list of parameters.
    const bool is_last =
        at + 1 == words.size() || IsOneOf(words[at + 1], {",", ";", ")", "=", "["});
    if (is_wanted && (!IsName(word) || !is_last)) return;
    if (is_wanted) names.insert(word);
    is_wanted = word == ",";
  }
}

// The tags, typedefs and variables of the unions that may hold an integer.
std::set<std::string> UnionsIn(Words words) {
  std::set<std::string> names;
  for (size_t at = 0; at + 2 < words.size(); ++at) {
    if (words[at] != "union") continue;
    const size_t open = at + (words[at + 1] == "{" ? 1 : 2);
    const auto is_floating = [](Words member) {
      return member.empty() || IsFloatingType(member[0]);
    };
    if (words[open] != "{" || std::ranges::all_of(PartsOf(Within(words, open), ";"), is_floating))
      continue;
    if (IsName(words[at + 1])) names.insert(words[at + 1]);
    AddDeclaredNames(words, ClosingOf(words, open) + 1, names);
  }
  return names;
}

bool StartsDefinition(Words words, size_t name) {
  if (words[name + 1] != "(" || !IsName(words[name]) ||
      IsOneOf(words[name], {"if", "for", "while", "switch"}))
    return false;
  const size_t open = ClosingOf(words, name + 1) + 1;
  const bool follows_type = name > 0 && (IsName(words[name - 1]) || words[name - 1] == "*");
  return follows_type && open < words.size() && words[open] == "{";
}

// `words` start with its parameters' bracket.
Function FunctionIn(Words words, const std::set<std::string>& union_types) {
  const Words body = words.subspan(std::min(ClosingOf(words, 0) + 1, words.size()));
  Function function{.body = {body.begin(), body.end()}, .unions = UnionsIn(body)};
  for (const Words parameter : PartsOf(Within(words, 0), ","))
    function.parameters.push_back(Declaration::In(parameter));
  for (size_t at = 0; at < words.size(); ++at) {
    if (IsIntegerType(words[at]) && words[at].find("char") == std::string::npos)
      AddDeclaredNames(words, at + 1, function.integers);
    if (union_types.contains(words[at])) AddDeclaredNames(words, at + 1, function.unions);
  }
  return function;
}

}  // namespace

Declaration Declaration::In(Words words) {
  Declaration declared;
  for (const std::string& word : words) {
    declared.is_pointer |= word == "*" || word == "[";
    if (word == "[") break;
    if (word == "*" && !declared.name.empty()) declared.type = std::exchange(declared.name, "");
    if (!IsName(word) || IsQualifier(word)) continue;
    if (!declared.name.empty()) declared.type = declared.name;
    declared.name = word;
  }
  if (declared.type.starts_with("atomic_")) declared.type.erase(0, declared.type.find('_') + 1);
  return declared;
}

Functions Functions::In(std::string_view source, std::string_view options) {
  Functions functions;
  functions.is_complete = ForEachExpansion(source, options, [&](Words words) {
    const std::set<std::string> union_types = UnionsIn(words);
    // A function reaches up to the next, since the branches of an #if may leave braces unmatched.
    size_t next = words.size();
    for (size_t at = words.size(); at-- > 1;) {
      if (!StartsDefinition(words, at - 1)) continue;
      const std::string& name = words[at - 1];
      Function function = FunctionIn(words.subspan(at, next - at), union_types);
      next = at - 1;
      const auto [first, end] = functions.by_name.equal_range(name);
      const auto is_same = [&](const auto& known) { return known.second == function; };
      if (std::none_of(first, end, is_same)) functions.by_name.emplace(name, std::move(function));
    }
  });
  return functions;
}

}  // namespace clgate::clc
