#include "clc/reach.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace clgate::clc {
namespace {

// A directive, or a declaration or a definition at the top level.
struct SourceItem {
  std::string name = {};            // of the function, macro or table; none for any other
  std::vector<size_t> places = {};  // of its tokens
};

// From the tokens before the body or the "=": the name before a bracket, or else the last. None
// where a macro may make the name, or may stand for further definitions.
std::string NameInHead(Tokens tokens, const std::vector<size_t>& places,
                       const std::set<std::string>& macros) {
  std::string name, last;
  int depth = 0;
  for (const size_t place : places) {
    const Token& token = tokens[place];
    if (token.directive > 0) continue;
    if (depth == 0 && token == ",") return "";
    if (token == "(" || token == "[") {
      if (depth++ > 0 || last == "__attribute__") continue;
      if (macros.contains(last)) return "";
      name = last;
    } else if (token == ")" || token == "]") {
      --depth;
    } else if (depth == 0) {
      last = token.text;
    }
  }
  return name.empty() && last != "__attribute__" ? last : name;
}

// None where the braces do not match, as when each branch of an #if opens one.
std::vector<SourceItem> ItemsIn(Tokens tokens) {
  std::vector<SourceItem> items;
  SourceItem open;
  int depth = 0;
  bool has_value = false;
  std::string previous;
  std::set<std::string> macros;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.directive > 0) {
      SourceItem directive;
      for (; i < tokens.size() && tokens[i].directive == token.directive; ++i)
        directive.places.push_back(i);
      --i;
      const std::vector<size_t>& own = directive.places;
      if (own.size() > 2 && tokens[own[1]] == "define") directive.name = tokens[own[2]].text;
      macros.insert(directive.name);
      if (depth > 0 && directive.name.empty()) {
        open.places.insert(open.places.end(), own.begin(), own.end());
      } else {
        items.push_back(directive);
      }
      continue;
    }
    const bool starts_body = depth == 0 && token == "{" && previous == ")";
    const bool ends_prototype = depth == 0 && token == ";" && previous == ")";
    const bool starts_value = depth == 0 && token == "=";
    has_value |= starts_value;
    if (open.name.empty() && (starts_body || ends_prototype || starts_value))
      open.name = NameInHead(tokens, open.places, macros);
    open.places.push_back(i);
    previous = token.text;
    depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    if (depth < 0) return {};
    if (depth > 0 || (token != ";" && (token != "}" || has_value))) continue;
    items.push_back(std::exchange(open, {}));
    has_value = false;
  }
  items.push_back(open);
  return depth == 0 ? items : std::vector<SourceItem>();
}

}  // namespace

std::vector<bool> ReachedBy(const std::string& kernel, Tokens tokens) {
  std::vector<SourceItem> items = ItemsIn(tokens);
  const bool is_found = std::ranges::any_of(items, [&](const SourceItem& item) {
    return item.name == kernel && tokens[item.places.back()] == "}";
  });
  std::vector<bool> is_reached(tokens.size(), !is_found);
  std::set<std::string> names = {kernel, ""}, pasted;
  // "##" may form a name of two words that are reached, or of one that stands beside it and more.
  const auto is_named = [&](const std::string& name) {
    for (size_t cut = 1; names.contains("##") && cut < name.size(); ++cut) {
      if (names.contains(name.substr(0, cut)) && names.contains(name.substr(cut))) return true;
    }
    return names.contains(name) || std::ranges::any_of(pasted, [&](const std::string& part) {
             return name.starts_with(part) || name.ends_with(part);
           });
  };
  const auto take = [&](const SourceItem& item) {
    if (!is_named(item.name)) return false;
    for (const size_t place : item.places) {
      is_reached[place] = true;
      names.insert(tokens[place].text);
      if (tokens[place] != "##" || place == 0 || place + 1 == tokens.size()) continue;
      pasted.insert({tokens[place - 1].text, tokens[place + 1].text});
    }
    return true;
  };
  for (bool has_grown = is_found; has_grown;) has_grown = std::erase_if(items, take) > 0;
  return is_reached;
}

}  // namespace clgate::clc
