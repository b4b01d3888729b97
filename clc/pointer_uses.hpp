#pragma once

#include <set>

#include "clc/lexer.hpp"

namespace clgate::clc {

// The types as which a function's body uses a pointer to bytes, and the pointers that it makes from
// that one. Any use but a cast or the making of such a pointer counts as "char".
std::set<std::string> TypesOfPointer(Tokens body, const std::string& name);

}  // namespace clgate::clc
