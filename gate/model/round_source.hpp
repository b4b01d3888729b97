#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gate/model/plan.hpp"

// The seam between measuring and judging.
namespace clgate {

struct ThrottledTurns {
  size_t dropped = 0, kept = 0;

  void operator+=(const ThrottledTurns& more) {
    dropped += more.dropped;
    kept += more.kept;
  }
};

// What one round found of one case. A side that does not have the case is absent.
struct CaseRound {
  std::optional<Observation> base = {};
  std::optional<Observation> next = {};

  // By metric, log(new / base), where the source has a better estimate than the two figures give.
  std::map<std::string, double> log_ratios = {};

  // The budget ended before it had the samples that the metrics need, so its figures do not count.
  bool is_cut_short = false;
  bool is_by_cpu_time = false;  // as other programs had crowded the CPUs
  ThrottledTurns throttled_turns = {};

  // Of a program that runs for a fixed time, whose new figure is scaled to the base's work: how far
  // the logarithm of that scale may be off, and whether its transfers grow with its work.
  double error_of_work = 0;
  bool transfers_follow_clock = false;
};

class RoundSource {
 public:
  using Receiver = std::function<void(const Pairing&, const CaseRound&)>;

  virtual ~RoundSource() = default;

  // Measures each of the cases once on both sides, in fresh processes, and hands it to `receive`.
  // Returns false when the budget has ended, which may have cut the round short. Throws when no
  // more rounds can be had.
  virtual bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) = 0;
};

}  // namespace clgate
