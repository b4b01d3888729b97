#pragma once

#include "gate/results/results.hpp"
#include "gate/suites/suite.hpp"
#include "protocol/messages.hpp"

namespace clgate {

// What a suite says of itself, without measuring. A plain Google Benchmark binary sends no
// greeting, so of that it has only the document.
struct Listing : worker::Greeting {
  Results cases = {};  // with no figures
  bool is_worker = false;
  Seconds start_up_time{0};

  static Listing Of(const Suite& suite);

  // Makes this suite run the cases that the filter admits. Google Benchmark's own expressions have
  // another syntax, so a plain binary is given their names.
  std::string FilterArgument(const Filter& filter) const;

  const Setup& setup() const { return cases.setup(); }
};

}  // namespace clgate
