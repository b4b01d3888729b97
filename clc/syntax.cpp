#include "clc/syntax.hpp"

#include <algorithm>

namespace clgate::clc {

std::vector<Words> StatementsIn(Words body) {
  std::vector<Words> statements;
  size_t first = 0;
  bool has_value = false;  // so that a brace starts an initializer, and no block
  for (size_t at = 0; at < body.size(); ++at) {
    const std::string& word = body[at];
    if (IsOneOf(word, {"if", "for", "while", "switch"})) {
      for (const Words part : PartsOf(Within(body, at + 1), ";")) statements.push_back(part);
      at = ClosingOf(body, at + 1);
    } else if (IsOneOf(word, {";", "}", "else", "do"}) ||
               (!has_value && IsOneOf(word, {"{", ":"}))) {
      if (at > first) statements.push_back(body.subspan(first, at - first));
    } else {
      has_value |= word == "return" || word == "?" || word.ends_with('=');
      at = ClosingOf(body, at);
      continue;
    }
    first = at + 1;
    has_value = false;
  }
  if (first < body.size()) statements.push_back(body.subspan(first));
  return statements;
}

bool StartsWithCast(Words words) {
  if (words.empty() || words[0] != "(") return false;
  const auto is_of_type = [](const std::string& word) { return IsName(word) || word == "*"; };
  const auto close = std::find_if_not(words.begin() + 1, words.end(), is_of_type);
  const Words type(words.begin() + 1, close);
  if (type.empty() || words.end() - close < 2 || *close != ")") return false;
  // The rest may be "(a * b)", or "(a)" before an operator.
  return type.back() == "*" || IsIntegerType(type.back()) || IsFloatingType(type.back()) ||
         IsName(close[1]) || close[1] == "(" || close[1] == "{";
}

size_t AssignmentIn(Words words) {
  for (size_t at = 0; at < words.size(); at = ClosingOf(words, at) + 1) {
    if (words[at].ends_with('=') && !IsOneOf(words[at], {"==", "!=", "<=", ">="})) return at;
  }
  return words.size();
}

Operation Operation::In(Words words) {
  Operation operation;
  size_t first = 0;
  bool follows_operand = false;
  for (size_t at = 0; at < words.size(); at = ClosingOf(words, at) + 1) {
    const std::string& word = words[at];
    const bool is_operator = IsOneOf(word, {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<",
                                            ">", "<=", ">=", "==", "!=", "&&", "||"});
    if (is_operator && follows_operand) {
      operation.operands.push_back(words.subspan(first, at - first));
      operation.operators.emplace_back(word);
      first = at + 1;
    }
    follows_operand = !is_operator && (follows_operand || !StartsWithCast(words.subspan(at))) &&
                      word != "!" && word != "~";
  }
  operation.operands.push_back(words.subspan(first));
  return operation;
}

}  // namespace clgate::clc
