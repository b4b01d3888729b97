#include "gate/measure/program_rounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gate/statistics/sign_test.hpp"
#include "io/error.hpp"

namespace clgate {

namespace {

// The default budget always holds this many, however long the program runs.
constexpr size_t kRoundsOfDefaultBudget = 40;

}  // namespace

bool ProgramRounds::MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) {
  const auto is_own = [](const Pairing* pairing) { return !pairing->program_metrics.empty(); };
  std::vector<const Pairing*> own;
  std::ranges::copy_if(cases, std::back_inserter(own), is_own);
  std::erase_if(cases, is_own);

  has_run_out_ = !own.empty() && !HasTimeForRound();
  const bool runs = !own.empty() && !has_run_out_;
  if (runs) {
    suite_->AwaitProcesses();
    const auto start = std::chrono::steady_clock::now();
    Measure(own, receive);
    const Seconds time = std::chrono::steady_clock::now() - start;
    spent_ += time;
    ++rounds_;
    if (!is_budget_given_) suite_->ExtendBudget(time);
  }
  if (cases.empty() || have_launches_run_out_) return runs;
  have_launches_run_out_ = !launches_->MeasureRound(std::move(cases), receive);
  return runs || !have_launches_run_out_;
}

bool ProgramRounds::HasTimeForRound() const {
  if (rounds_ < (is_budget_given_ ? 1 : kRoundsOfDefaultBudget)) return true;
  const size_t needed = kFewestRoundsToPass - std::min(rounds_, kFewestRoundsToPass - 1);
  return std::chrono::steady_clock::now() - start_ + needed * RoundTime() <= budget_;
}

std::string ProgramRounds::Outlook() const {
  if (rounds_ == 0) return "";
  if (rounds_ < kFewestRoundsToPass)
    return fmt::format(", {:.0f} s to a pass",
                       std::ceil(((kFewestRoundsToPass - rounds_) * RoundTime()).count()));
  Seconds left = budget_ - (std::chrono::steady_clock::now() - start_);
  if (!is_budget_given_ && rounds_ < kRoundsOfDefaultBudget)
    left = std::max<Seconds>(left, (kRoundsOfDefaultBudget - rounds_) * RoundTime());
  return fmt::format(", at most {:.0f} s left", std::ceil(left.count()));
}

void ProgramRounds::Measure(const std::vector<const Pairing*>& cases, const Receiver& receive) {
  BothSides<TimedRun> runs;
  const size_t first = random_() % 2;
  const std::string outlook = Outlook();
  size_t side = first;
  try {
    for (const size_t next : {first, 1 - first}) {
      progress_.Say(fmt::format("[round {}{}] timing the {}", rounds_ + 1, outlook,
                                next == 0 ? "base" : "new side"));
      side = next;
      runs.at(side) = RunTimed(*programs_.at(side));
    }
    side = 0;
    if (!clocked_ && MayRunForFixedTime(runs[0], runs[1]))
      clocked_ = FindClockedAmounts(*programs_[0], runs[0]);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    // No time was compared, so the base's failure is no pass either.
    const Problem problem{.detail = fmt::format("in a timed run of the {}, {}",
                                                side == 0 ? "base" : "new side", error.what()),
                          .log = error.detail()};
    for (const Pairing* pairing : cases)
      receive(*pairing, {.next = {{CaseFacts::Failed(problem)}}});
    return;
  }
  for (const Pairing* pairing : cases) receive(*pairing, RoundOf(*pairing, runs));
}

CaseRound ProgramRounds::RoundOf(const Pairing& pairing, const BothSides<TimedRun>& runs) const {
  Observation base = ObservationOf(runs[0], pairing.name, pairing.program_metrics);
  Observation next = ObservationOf(runs[1], pairing.name, pairing.program_metrics);
  if (!base.is_measured() && pairing.policy.is_new) return {.next = next};
  if (!clocked_ || !next.figures.contains(counters::kProgram)) return {base, next};

  // Where the time has followed the work, it was not fixed.
  const WorkRatio work = MayRunForFixedTime(runs[0], runs[1])
                             ? CompareWork(runs[0].amounts, runs[1].amounts, *clocked_)
                             : WorkRatio();
  for (const char* counter : {counters::kProgram, counters::kWall})
    next.figures[counter] += runs[1].work_ns * std::expm1(-work.value);
  return {.base = base,
          .next = next,
          .error_of_work = work.error,
          .transfers_follow_clock = (*clocked_)[recorder::kTransferred]};
}

}  // namespace clgate
