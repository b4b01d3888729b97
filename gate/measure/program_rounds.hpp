#pragma once

#include "gate/measure/suite_rounds.hpp"
#include "gate/timing/fixed_time.hpp"

namespace clgate {

// Measures a program's times and figures by whole runs: one of each side, in an order that a coin
// decides. It leaves the other cases to `launches`, with a round of those after each of its own.
class ProgramRounds : public RoundSource {
 public:
  // `suite` is the source behind `launches`. Where the user has given no budget, the runs take none
  // of that one's, and their own grows to hold enough of them.
  ProgramRounds(RoundSource& launches, SuiteRounds& suite, BothSides<const Suite*> programs,
                Seconds budget, bool is_budget_given)
      : launches_(&launches),
        suite_(&suite),
        programs_(programs),
        budget_(budget),
        is_budget_given_(is_budget_given) {}

  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) override;

  void EraseProgress() { progress_.Clear(); }
  size_t rounds() const { return rounds_; }
  bool has_run_out() const { return has_run_out_; }
  Seconds RoundTime() const { return spent_ / std::max<size_t>(rounds_, 1); }
  // Whether the program has turned out to run for a fixed time.
  bool is_clocked() const { return clocked_ && clocked_->any(); }

 private:
  bool HasTimeForRound() const;
  std::string Outlook() const;
  void Measure(const std::vector<const Pairing*>& cases, const Receiver& receive);
  CaseRound RoundOf(const Pairing& pairing, const BothSides<TimedRun>& runs) const;

  RoundSource* launches_;
  SuiteRounds* suite_;
  BothSides<const Suite*> programs_;
  Seconds budget_;
  bool is_budget_given_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mt19937_64 random_{std::random_device()()};
  Progress progress_;
  size_t rounds_ = 0;
  Seconds spent_{0};
  bool has_run_out_ = false, have_launches_run_out_ = false;
  std::optional<ClockedAmounts> clocked_;  // once a round has given reason to look
};

}  // namespace clgate
