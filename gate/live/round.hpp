#pragma once

#include <array>
#include <chrono>
#include <map>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "gate/live/contest.hpp"
#include "gate/suites/worker_process.hpp"

namespace clgate {

// The base, then the new side.
template <typename T>
using Sides = std::array<T, 2>;

// What the earlier rounds have shown of a case.
struct Habits {
  bool may_overlap = false;  // both sides can prepare it at once
  bool has_long_launches = false;
};

// What every round of a gate needs.
struct Match {
  Sides<Suite> suites;
  Sides<Setup> setups;
  std::vector<std::string> metrics;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  Seconds budget{0};
  std::vector<size_t> cpus;  // to which the turns are held; none leaves the threads free
  std::map<std::string, Habits> habits;  // by case
  // The last round's, already killed. A GPU's driver takes a while to let go.
  std::vector<std::unique_ptr<WorkerProcess>> dying;
  std::mt19937_64 random{std::random_device()()};

  Seconds TimeLeft() const { return budget - (std::chrono::steady_clock::now() - start); }

  // When a GPU dies during a gate, later processes find the CPU in its place.
  void RequireSameSetup(size_t side, const Json& context) const {
    const std::string change = SetupChange(setups.at(side), Setup::FromContext(context));
    if (!change.empty()) throw std::runtime_error("between two processes, " + change);
  }

  // The two sides, in the order that a coin decides.
  Sides<size_t> Toss() { return random() % 2 == 0 ? Sides<size_t>{0, 1} : Sides<size_t>{1, 0}; }
};

// Each starts fresh processes, and records one encounter in each contest that the budget reaches.

// For clgate suites: two workers take turns of well under a millisecond.
void PlayInTurns(Match& match, std::span<Contest* const> contests);

// For any Google Benchmark binary: one whole process after the other.
void PlayByProcess(Match& match, std::span<Contest* const> contests);

}  // namespace clgate
