#pragma once

#include <array>
#include <chrono>
#include <random>
#include <set>
#include <span>

#include "gate/suites/suite.hpp"
#include "gate/verdict/round_source.hpp"
#include "io/progress.hpp"
#include "protocol/messages.hpp"

namespace clgate {

// One side of a live gate.
struct Side {
  Suite suite;
  Setup setup;
  std::set<worker::Capability> capabilities = {};

  // When a GPU dies during a gate, later processes find the CPU in its place.
  void RequireSameSetup(const Setup& found) const;
};

// The base, then the new side.
template <typename T>
using BothSides = std::array<T, 2>;

// What the ways of getting rounds from two suites share: the budget, the progress line and chance.
class SuiteRounds : public RoundSource {
 public:
  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) final;

 protected:
  SuiteRounds(BothSides<Side> sides, Seconds budget) : sides_(std::move(sides)), budget_(budget) {}

  // The cases come shuffled, and a coin has decided the `order` of the sides.
  virtual void Measure(std::span<const Pairing* const> cases, BothSides<size_t> order,
                       const Receiver& receive) = 0;

  const Side& side(size_t index) const { return sides_.at(index); }
  std::mt19937_64& random() { return random_; }
  Seconds budget() const { return budget_; }
  Seconds TimeLeft() const { return budget_ - (std::chrono::steady_clock::now() - start_); }
  void ExtendBudget(Seconds time) { budget_ += time; }

 private:
  BothSides<Side> sides_;
  Seconds budget_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mt19937_64 random_{std::random_device()()};
  Progress progress_;
  size_t rounds_ = 0;
};

}  // namespace clgate
