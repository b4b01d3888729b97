#pragma once

#include "gate/judge/live_judge.hpp"
#include "gate/measure/suite_rounds.hpp"
#include "gate/plan/planned_gate.hpp"

namespace clgate {

struct GateOptions : LiveOptions, PlanOptions {
  bool explains = false;             // why each slower case is
  std::filesystem::path keep = {};   // for the files that this reads
  std::filesystem::path trace = {};  // for the timelines of a recorded program
  size_t budget_shares = 1;          // of the user's budget, of which `budget` is one
  // Gets a verdict that has slower cases, before their causes are sought.
  std::function<void(const Verdict&)> announce = [](const Verdict&) {};
};

// A suggested budget is this many times the estimate, since the cases that are left are noisy.
inline constexpr double kMarginOfAdvice = 3;

// What is known beside the device once the rounds have ended.
struct RoundsSummary {
  Seconds time{0};
  std::optional<size_t> rounds_within_budget = {};  // where the budget has run out
  Seconds time_of_round{0};                         // 0 if none has ended
  Seconds time_to_fail{0};                          // in which a regression could be shown
  size_t program_runs = 0;
  bool is_program_clocked = false;
  BothSides<LoadedFiles> loaded = {};
  bool is_same_code = false;
};

// All of a live gate that happens beside the device, on this machine or another. The judge calls
// these in order.
class MeasuredGate : public RoundSource {
 public:
  virtual const GatePlan& plan() const = 0;
  virtual RoundsSummary EndRounds() = 0;
  // The verdict with the causes of its slower cases.
  virtual Verdict Explain(const Judgement& judged) = 0;
};

}  // namespace clgate
