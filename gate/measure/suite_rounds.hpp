#pragma once

#include <chrono>
#include <random>
#include <span>

#include "gate/measure/forecast.hpp"
#include "gate/model/round_source.hpp"
#include "gate/suites/worker.hpp"
#include "io/progress.hpp"

namespace clgate {

// What all that measure in turns take from the user.
struct LiveOptions {
  Seconds budget = std::chrono::minutes(5);
  bool is_budget_given = false;
  bool leaves_threads_free = false;
};

// What the ways of getting rounds from two suites share: the budget, the progress line and chance.
class SuiteRounds : public RoundSource {
 public:
  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) final;

  // Also where what is left of the budget could decide nothing.
  bool has_run_out() const { return has_run_out_; }
  // The time of a round of the cases that were open last, and of a whole gate on them.
  std::optional<Seconds> RoundTime() const { return forecast_.RoundOf(open_); }
  std::optional<Seconds> EnoughTime(size_t rounds_to_fail) const {
    return forecast_.EnoughFor(open_, rounds_to_fail);
  }

  void EraseProgress() { progress_.Clear(); }
  void ExtendBudget(Seconds time) { budget_ += time; }
  size_t rounds_begun() const { return rounds_; }

  // Returns once the last round's processes are gone, so that they disturb nothing.
  virtual void AwaitProcesses() {}

 protected:
  SuiteRounds(BothSides<Side> sides, Seconds budget) : sides_(std::move(sides)), budget_(budget) {}

  // The cases come shuffled, and a coin has decided the `order` of the sides.
  virtual void Measure(std::span<const Pairing* const> cases, BothSides<size_t> order,
                       const Receiver& receive) = 0;

  const BothSides<Side>& sides() const { return sides_; }
  const Side& side(size_t index) const { return sides_.at(index); }
  std::mt19937_64& random() { return random_; }
  Seconds budget() const { return budget_; }
  Forecast& forecast() { return forecast_; }
  // The first round gets a few seconds in any case, so that we can tell what would be enough.
  Seconds TimeLeft() const;
  bool IsHopeless() const { return forecast_.LeastFor(open_) > BudgetLeft(); }
  void GiveUp() { has_run_out_ = true; }

 private:
  Seconds BudgetLeft() const { return budget_ - (std::chrono::steady_clock::now() - start_); }

  BothSides<Side> sides_;
  Seconds budget_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mt19937_64 random_{std::random_device()()};
  Progress progress_;
  size_t rounds_ = 0;
  std::vector<const Pairing*> open_;
  Forecast forecast_;
  bool has_run_out_ = false;
};

}  // namespace clgate
