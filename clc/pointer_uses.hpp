#pragma once

#include "clc/functions.hpp"

namespace clgate::clc {

// What a value may be. Each is a claim that any one path through the code makes true.
struct ValueKinds {
  bool is_number = false;           // of its own type, and not the bits of a float in an integer
  bool hides_integer = false;       // a float that has an integer's bits, as from as_float(index)
  bool hides_integer_in_w = false;  // a vector of four that has those in its last lane alone

  void operator|=(const ValueKinds& more) {
    is_number |= more.is_number;
    hides_integer |= more.hides_integer;
    hides_integer_in_w |= more.hides_integer_in_w;
  }
  bool operator==(const ValueKinds&) const = default;
};

// What a kernel and the functions that it calls do with the memory behind one of its parameters.
// Types go by their names in the source, and "" is the parameter's own.
struct PointerUses {
  // Those that it reads or writes the memory as, and any but bytes that it casts the pointer to.
  std::set<std::string> types = {};
  std::map<std::string, ValueKinds> stores = {};  // by the type that they are written as

  bool operator==(const PointerUses&) const = default;
};

PointerUses UsesOfPointer(const Functions& functions, const std::string& kernel,
                          const std::string& parameter);

}  // namespace clgate::clc
