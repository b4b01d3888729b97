#pragma once

#include <cstdint>
#include <string>

#include "io/quantity.hpp"

namespace clgate::remote {

// How to reach another machine.
struct Route {
  std::string command;  // for a shell. It is private, since it may hold a host or a password.
  std::string name = "the other machine";           // in what is published
  std::string label = {};                           // before its lines on the terminal
  Seconds connect_timeout = std::chrono::hours(1);  // a scheduler may keep a job waiting
  Seconds link_timeout = std::chrono::seconds(30);
  uint64_t most_cached_bytes = uint64_t{2} << 30U;
};

}  // namespace clgate::remote
