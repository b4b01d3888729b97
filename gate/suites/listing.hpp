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

  const Setup& setup() const { return cases.setup(); }
};

}  // namespace clgate
