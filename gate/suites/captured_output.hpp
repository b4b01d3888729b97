#pragma once

#include <string>

#include "io/descriptor.hpp"
#include "io/private_text.hpp"

namespace clgate {

// What a child prints on one stream. It is a file in memory, so that the child never blocks.
class CapturedOutput {
 public:
  CapturedOutput();

  int descriptor() const { return file_.number(); }

  // Frees all but the last 16 MiB.
  void DropOldest();

  // Throws if some of it has been dropped.
  std::string Whole() const;
  // As much as has not been dropped.
  std::string Rest() const { return From(dropped_bytes_); }
  PrivateText Tail() const;

 private:
  off_t size() const;
  std::string From(off_t start) const;

  Descriptor file_;
  off_t dropped_bytes_ = 0;
};

}  // namespace clgate
