#pragma once

#include <map>

#include "gate/tune/tuning.hpp"

namespace clgate {

// The rounds of one size's race, and what they show. Configurations go by their numbers. Each is
// judged against the leader alone, by the rounds that both have run, so a change of leader opens
// again whatever the rounds so far do not settle.
class Standings {
 public:
  // By configuration, the logarithm of its time over that of the round's leader.
  using Round = std::map<size_t, double>;

  struct Standing {
    Placing placing = Placing::kUndecided;
    double slowdown = 0;  // against the leader
    std::optional<Interval> interval = {};
    size_t rounds = 0;
    bool is_proven = true;  // and not placed by its median alone
  };

  // The first of `racing` leads until a round shows a faster one.
  Standings(std::vector<size_t> racing, double threshold);

  size_t leader() const { return racing_.front(); }
  // Those that need another round against the leader.
  std::vector<size_t> Open() const;
  Standing Of(size_t configuration) const;

  void Add(Round round);
  void Remove(size_t configuration);

 private:
  void ChooseLeader();

  std::vector<size_t> racing_;  // the leader first
  double threshold_;            // as a slowdown
  std::vector<Round> rounds_;
};

}  // namespace clgate
