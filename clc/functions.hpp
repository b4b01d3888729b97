#pragma once

#include <map>
#include <set>

#include "clc/words.hpp"

namespace clgate::clc {

// One variable or parameter, as "global const float* in" declares it.
struct Declaration {
  std::string name = {};
  std::string type = {};  // the last word of its own, or of what it points to
  bool is_pointer = false;

  // Also of a cast's "global float*", which has no name.
  static Declaration In(Words words);
  bool operator==(const Declaration&) const = default;
};

struct Function {
  std::vector<Declaration> parameters = {};
  std::vector<std::string> body = {};
  // The variables that are declared as integers wider than a byte or as pointers to those, and the
  // ones that are unions with a member that is no floating-point number.
  std::set<std::string> integers = {}, unions = {};

  bool operator==(const Function&) const = default;
};

// The functions of a source, with their macros expanded.
struct Functions {
  // A name has several where an #if or a macro chooses among them.
  std::multimap<std::string, Function> by_name = {};
  bool is_complete = true;

  static Functions In(std::string_view source, std::string_view options = "");
};

}  // namespace clgate::clc
