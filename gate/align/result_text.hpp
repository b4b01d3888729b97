#pragma once

#include <map>

#include "gate/model/plan.hpp"

namespace clgate {

// How one of the base's downloads has been settled.
enum class Settled {
  kNot,
  kByData,
  kByReplay,   // as data, in a replay on the base's random inputs
  kAsChaotic,  // by its flow, and as data within what the base makes of its own rounding
  kByFlow,
  kByLinks,
  kByAcceptance,
  kAsChance,  // a passing state of zero-copy memory, or a repeat that the base does not always make
};

// For a result in which no difference was found. `tolerance` is the widest that a match has needed.
LaunchFinding Summarized(std::map<Settled, size_t> counts, double tolerance);

inline LaunchFinding NotCompared(const std::string& cause) {
  return {"not compared: " + cause, Status::kUndecided};
}

}  // namespace clgate
