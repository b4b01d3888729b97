#include "clc/pointer_uses.hpp"

#include <algorithm>

namespace clgate::clc {
namespace {

bool IsByte(const std::string& type) { return type == "char" || type == "uchar" || type == "void"; }

// The T of the last "T*" among the tokens, or "".
std::string PointeeIn(Tokens tokens) {
  auto at = std::find(tokens.rbegin(), tokens.rend(), "*");
  if (at == tokens.rend()) return "";
  at = std::find_if(at + 1, tokens.rend(), [](const Token& token) {
    return token != "const" && token != "volatile" && !token.text.ends_with("global");
  });
  return at != tokens.rend() && at->is_name() ? at->text : "";
}

// The T of a cast "(T*)" that applies to what follows these tokens, or "".
std::string CastAtEndOf(Tokens tokens) {
  size_t end = tokens.size();
  while (end > 0 && (tokens[end - 1] == "(" || tokens[end - 1] == "&")) --end;
  return end >= 2 && tokens[end - 1] == ")" && tokens[end - 2] == "*"
             ? PointeeIn(tokens.first(end - 1))
             : "";
}

// The same for a cast of any parentheses that are still open at the end of these tokens.
std::string CastAroundEndOf(Tokens tokens) {
  int depth = 0;
  for (size_t end = tokens.size(); end > 0 && depth >= 0; --end) {
    const Token& token = tokens[end - 1];
    if (token == "(" && depth == 0) {
      if (std::string cast = CastAtEndOf(tokens.first(end)); !cast.empty()) return cast;
    } else {
      depth += token == ")" || token == "]" ? 1 : token == "(" || token == "[" ? -1 : 0;
    }
  }
  return "";
}

}  // namespace

std::set<std::string> TypesOfPointer(Tokens body, const std::string& name) {
  std::set<std::string> types, byte_pointers = {name}, other_pointers;
  for (auto first = body.begin(); first != body.end();) {
    const auto end = std::find_if(first, body.end(), [](const Token& token) {
      return token == ";" || token == "{" || token == "}";
    });
    const Tokens statement(first, end);
    first = end == body.end() ? end : end + 1;

    // As in "p += n" and "global T* p = ...".
    Tokens target(statement.begin(), std::find(statement.begin(), statement.end(), "="));
    if (!target.empty() && target.back() == "+") target = target.first(target.size() - 1);
    const bool assigns =
        !target.empty() && target.size() < statement.size() && target.back().is_name();
    // As in "*p = ..." and "*(global T*)p = ...".
    const bool is_store =
        assigns && (target[0] == "*" || (target.size() > 1 && target[target.size() - 2] == ")"));
    const std::string declared = assigns && !is_store ? PointeeIn(target) : "";
    const bool makes_byte_pointer = IsByte(declared) || (assigns && target.size() == 1 &&
                                                         byte_pointers.contains(target[0].text));

    for (size_t i = 0; i < statement.size(); ++i) {
      const bool is_of_bytes = byte_pointers.contains(statement[i].text);
      if (!is_of_bytes && !other_pointers.contains(statement[i].text)) continue;
      std::string cast = CastAtEndOf(statement.first(i));
      if (cast.empty() && !is_of_bytes) cast = CastAroundEndOf(statement.first(i));
      if (!cast.empty() && !IsByte(cast)) {
        types.insert(cast);
      } else if (!makes_byte_pointer && (is_of_bytes || !cast.empty())) {
        types.insert("char");
      }
      if ((!declared.empty() || target.size() == 1) && i >= target.size())
        (IsByte(declared) ? byte_pointers : other_pointers).insert(target.back().text);
    }
  }
  return types;
}

}  // namespace clgate::clc
