#pragma once

#include "clc/lexer.hpp"

namespace clgate::clc {

// By token, whether the kernel may depend on it. It cannot on a function, a macro or a table that
// nothing names which it does depend on. All is reached where the kernel's definition is not found.
std::vector<bool> ReachedBy(const std::string& kernel, Tokens tokens);

}  // namespace clgate::clc
