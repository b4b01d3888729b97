#pragma once

#include <set>

#include "gate/results/results.hpp"
#include "gate/suites/suite.hpp"
#include "protocol/messages.hpp"

namespace clgate {

// What a suite says of itself, without measuring. A plain Google Benchmark binary sends no
// greeting, so of that it has only the document.
struct Listing : worker::Greeting {
  Results cases = {};                              // with no figures
  bool is_worker = false;                          // it speaks this clgate's protocol
  std::set<std::filesystem::path> libraries = {};  // that its process had loaded

  // Starts the suite only the first time.
  static Listing Of(const Suite& suite);

  // Spares the suite's later processes what this listing has found.
  void ShareFindings(Suite& suite) const;

  // Makes this suite run the cases that the filter admits. Google Benchmark's own expressions have
  // another syntax, so a plain binary is given their names.
  std::string FilterArgument(const Filter& filter) const;

  const Setup& setup() const { return cases.setup(); }
};

}  // namespace clgate
