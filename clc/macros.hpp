#pragma once

#include <functional>

#include "clc/words.hpp"

namespace clgate::clc {

// Hands `take` the source with its macros expanded, without directives and attributes. No #if is
// evaluated: all its branches stay, and there is an expansion for each definition of a macro.
// A macro that stands for the type in "T*" stays, so that a compiler can be asked about it.
// Returns false where the expansions grow too long to finish.
bool ForEachExpansion(std::string_view source, std::string_view options,
                      const std::function<void(Words)>& take);

}  // namespace clgate::clc
