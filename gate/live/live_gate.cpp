#include "gate/live/live_gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gate/live/pinning.hpp"
#include "gate/live/round.hpp"
#include "gate/suites/device_lock.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/worker_process.hpp"
#include "io/file.hpp"
#include "io/progress.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

[[noreturn]] void RefuseBudget(Seconds budget, size_t rounds, Seconds round_time) {
  throw UsageError(fmt::format(
      "a budget of {} is too small to ever fail: that takes {} rounds, of at least {} each. Give "
      "--budget more than {:.0f}s, or select fewer cases",
      FormatDuration(budget), rounds, FormatDuration(round_time),
      std::ceil(round_time.count() * static_cast<double>(rounds))));
}

// A spacer costs a little time, so a side keeps its own only if the other has one too.
Sides<Listing> ListAlike(Sides<Suite>& suites) {
  Sides<Listing> listings = {Listing::Of(suites[0]), Listing::Of(suites[1])};
  if (listings[0].setup().has_spacer != listings[1].setup().has_spacer) {
    const size_t side = listings[0].setup().has_spacer ? 0 : 1;
    suites.at(side).environment[worker::kNoSpacerVariable] = "1";
    listings.at(side) = Listing::Of(suites.at(side));
  }
  return listings;
}

std::vector<Contest*> OpenContests(std::vector<Contest>& contests) {
  std::vector<Contest*> open;
  for (Contest& contest : contests) {
    if (contest.is_open()) open.push_back(&contest);
  }
  return open;
}

// Counts the rounds that end within the budget.
void PlayRounds(Match& match, std::vector<Contest>& contests, GateOutcome& outcome) {
  Progress progress;
  for (;; ++outcome.rounds) {
    std::vector<Contest*> open = OpenContests(contests);
    if (open.empty()) return;
    progress.Say(fmt::format("[round {}, at most {:.0f} s left] {} of {} cases open",
                             outcome.rounds + 1, match.TimeLeft().count(), open.size(),
                             contests.size()));
    // So that no case always follows the same one, or is always the one that the budget cuts off.
    std::ranges::shuffle(open, match.random);
    try {
      (outcome.in_turns ? PlayInTurns : PlayByProcess)(match, open);
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      // The cases keep what the earlier rounds found.
      outcome.verdict.faults.push_back(
          fmt::format("The gate stopped in round {}: {}", outcome.rounds + 1, error.what()));
      return;
    }
    if (match.TimeLeft() <= Seconds::zero()) return;
  }
}

}  // namespace

Verdict GateOutcome::Described() const {
  Verdict described = verdict;
  size_t begun = rounds;
  for (const CaseVerdict& row : verdict.cases) begun = std::max(begun, row.rounds);
  described.method =
      fmt::format("Live, {}: {} rounds in {:.0f} s.",
                  in_turns ? "in turns" : "by alternating whole processes", begun, time.count());
  if (verdict.faults.empty() &&
      std::ranges::count(verdict.cases, Status::kUndecided, &CaseVerdict::status) > 0) {
    described.notes.emplace_back(
        "The budget ended with cases open. Give a larger --budget, or use a quieter machine.");
  }
  // It catches a build that did not happen, and a setting that did not choose the driver it meant
  // to.
  if (is_same_code && rounds > 0) {
    described.notes.emplace_back("Warning: both sides are the same code on the same driver.");
  }
  return described;
}

GateOutcome Gate(Suite base, Suite next, const Policy& policy, const GateOptions& options) {
  const Sides<TemporaryFolder> program_folders;
  base.environment[worker::kProgramFolderVariable] = program_folders[0].path();
  next.environment[worker::kProgramFolderVariable] = program_folders[1].path();
  Match match;
  match.suites = {std::move(base), std::move(next)};
  match.budget = options.budget;
  const Sides<Listing> listings = ListAlike(match.suites);
  const Results base_cases = Results::FromJson(listings[0].document, match.suites[0].program);
  const Results next_cases = Results::FromJson(listings[1].document, match.suites[1].program);
  GateOutcome outcome{
      StartVerdict(base_cases.setup(), next_cases.setup(), policy, options.allow_other_device)};
  Verdict& verdict = outcome.verdict;
  match.setups = {verdict.base, verdict.next};
  match.metrics = verdict.metrics;
  outcome.is_same_code = !DriversDiffer(verdict.base, verdict.next) &&
                         CodeHash(match.suites[0], listings[0].Inputs()) ==
                             CodeHash(match.suites[1], listings[1].Inputs());
  if (options.may_pin) match.cpus = PlanPinning(match.suites, {&verdict.base, &verdict.next});

  const std::vector<Pairing> pairings = PairCases(base_cases, next_cases, policy);
  if (pairings.empty()) {
    const std::string& filter = policy.filter.text();
    if (filter.empty()) {
      verdict.faults.emplace_back("No case is selected.");
    } else {
      verdict.FaultUnmatched(filter);
    }
  }
  // A suite that shards itself hides the other cases, so it gets its share of the false alarms.
  verdict.shard = Selection::FromJson(listings[1].document.at("context").at("selection")).shard;
  outcome.tests = CountTests(pairings, policy) * verdict.shard.count;
  const size_t needed = FewestRoundsToFail(outcome.tests);
  // The quicker start is the better guess: the other may have met a cold disk.
  const Seconds start_up = std::min(listings[0].start_up_time, listings[1].start_up_time);
  if (options.budget < start_up * needed) RefuseBudget(options.budget, needed, start_up);

  std::vector<Contest> contests;
  for (const Pairing& pairing : pairings) {
    if (options.holds(pairing.name)) contests.emplace_back(pairing, policy, verdict, outcome.tests);
  }
  outcome.in_turns = listings[0].is_worker && listings[1].is_worker;
  const DeviceLock lock({verdict.base, verdict.next});
  match.start += lock.waited();
  PlayRounds(match, contests, outcome);
  outcome.time = Clock::now() - match.start;
  for (const Contest& contest : contests) {
    AddCase(contest.pairing(), contest.Rows(), verdict);
    outcome.slowdowns[contest.pairing().name] = contest.Slowdowns();
  }
  // Otherwise --undecided warn would turn a gate that cannot fail into one that always passes.
  if (verdict.Code() == ExitCode::kUndecided && outcome.rounds < needed &&
      match.TimeLeft() <= Seconds::zero()) {
    RefuseBudget(options.budget, needed, outcome.time / (outcome.rounds + 1));
  }
  return outcome;
}

}  // namespace clgate
