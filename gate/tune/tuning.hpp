#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/statistics/decision.hpp"
#include "protocol/exit_code.hpp"

// The result of racing a suite's configurations.
namespace clgate {

// Best first.
enum class Placing { kBest, kTied, kUndecided, kSlower, kUnchecked, kBroken, kSkipped };

struct TunedCase {
  std::string name;
  Placing placing = Placing::kUndecided;
  std::string reason = {};
  std::optional<double> time_ns = {};
  std::optional<double> change = {};      // its time over the best one's, less 1
  std::optional<Interval> interval = {};  // of the change
  size_t rounds = 0;

  bool is_named() const { return placing <= Placing::kTied; }
  bool is_racing() const { return placing <= Placing::kSlower; }
};

// The cases that do the same work.
struct TunedSize {
  std::string name;              // what their names share
  std::vector<TunedCase> cases;  // best first

  // The fastest, and all that tie with it.
  std::vector<std::string> Best() const;
  size_t CountBroken() const;
};

struct Tuning {
  std::string setup;  // the device and its driver
  double threshold = 0;
  size_t rounds = 0;
  double seconds = 0;
  std::vector<TunedSize> sizes = {};

  ExitCode Code() const;
};

std::string_view NameOf(Placing placing);
std::optional<Placing> PlacingNamed(std::string_view name);

}  // namespace clgate
