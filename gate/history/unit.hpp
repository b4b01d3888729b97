#pragma once

#include <string>

namespace clgate {

// One spelling for all the units of a kind, so that a series survives a change of unit.
struct PlainUnit {
  std::string name;   // "ns" for a time, "B" for a size, and "/s" at the end of a rate
  double factor = 1;  // from the written unit to this one

  // One that it does not know stays as it is.
  static PlainUnit Of(const std::string& written);

  bool is_rate() const { return name.ends_with("/s"); }
};

}  // namespace clgate
