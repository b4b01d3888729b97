#pragma once

#include <set>

#include "clc/lexer.hpp"

namespace clgate::clc {

// The names of the variables that keep their values from launch to launch: those that are declared
// `global` outside all functions, or `static global` inside one, and are no constants.
std::set<std::string> ProgramVariablesIn(Tokens tokens);

}  // namespace clgate::clc
