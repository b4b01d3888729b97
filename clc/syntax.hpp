#pragma once

#include "clc/words.hpp"

// The statements and expressions of a function's body, as far as they show without its types.
namespace clgate::clc {

// Each expression, declaration and `return`, in order, with those of conditions and loop heads.
std::vector<Words> StatementsIn(Words body);

// Whether the words start with the brackets of a cast.
bool StartsWithCast(Words words);

// The place of the first assignment operator outside all brackets, or the size.
size_t AssignmentIn(Words words);

// An expression cut at each binary operator that is outside all brackets.
struct Operation {
  std::vector<Words> operands = {};
  std::vector<std::string_view> operators = {};

  static Operation In(Words words);
};

}  // namespace clgate::clc
