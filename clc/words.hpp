#pragma once

#include "clc/lexer.hpp"

namespace clgate::clc {

// Code as its names, literals and operators. An operator of several signs is one word.
using Words = std::span<const std::string>;

std::vector<std::string> WordsOf(Tokens tokens);

bool IsName(std::string_view word);
bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> choices);
// Whether the word is the name of an integer type, or of a floating-point one, or of their vectors.
bool IsIntegerType(std::string_view word);
bool IsFloatingType(std::string_view word);

// The place of the bracket that closes the one at `open`, or the size if none does. For any other
// word it is `open`.
size_t ClosingOf(Words words, size_t open);
// What lies between those two brackets.
Words Within(Words words, size_t open);
// The parts between the separators that are outside all brackets. No words have no part.
std::vector<Words> PartsOf(Words words, std::string_view separator);

}  // namespace clgate::clc
