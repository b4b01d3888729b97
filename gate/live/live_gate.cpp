#include "gate/live/live_gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "gate/live/pinning.hpp"
#include "gate/live/process_rounds.hpp"
#include "gate/live/recorded_sides.hpp"
#include "gate/live/renamed_cases.hpp"
#include "gate/live/turn_rounds.hpp"
#include "gate/statistics/sign_test.hpp"
#include "gate/suites/device_lock.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/listing.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/merge.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"
#include "protocol/variables.hpp"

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
void AgreeOnSpacer(BothSides<Side>& sides) {
  const auto has_spacer = [](const Side& side) {
    return side.capabilities.contains(worker::Capability::kSpacer);
  };
  if (has_spacer(sides[0]) == has_spacer(sides[1])) return;
  for (Side& side : sides) {
    side.suite.environment[worker::kNoSpacerVariable] = "1";
    side.setup.has_spacer = false;
  }
}

// All that chooses the cases, but for the shard.
std::string SelectionText(Selection selection, const Policy& policy) {
  selection.shard = {};
  return HashText(JsonLine(selection.ToJson()) + policy.filter.text());
}

bool IsSameCode(const GateOutcome& outcome) {
  const Verdict& verdict = outcome.verdict;
  const auto& [base, next] = outcome.loaded;
  return !DriversDiffer(verdict.base, verdict.next) &&
         verdict.base.environment == verdict.next.environment &&
         verdict.comparison.base_code == verdict.comparison.new_code && base.is_known &&
         next.is_known && HaveSameLibraries(base, next) && HaveSameData(base, next);
}

}  // namespace

void GateOutcome::Add(const GateOutcome& part) {
  AddPart(verdict, part.verdict);
  verdict.shard = part.verdict.shard;
  verdict.comparison = part.verdict.comparison;
  record.rounds += part.record.rounds;
  time += part.time;
  in_turns = part.in_turns;
  has_run_out_of_time |= part.has_run_out_of_time;
  is_same_code &= part.is_same_code || part.verdict.cases.empty();
}

bool GateOutcome::HasBaseFailed() const {
  return std::ranges::any_of(verdict.cases, [](const CaseVerdict& row) {
    return row.status == Status::kFixed || (row.lacks_base && !row.base);
  });
}

Verdict GateOutcome::Described() const {
  Verdict described = verdict;
  size_t begun = record.rounds;
  for (const CaseVerdict& row : verdict.cases) begun = std::max(begun, row.rounds);
  described.method =
      fmt::format("Live, {}: {} rounds in {:.0f} s.",
                  in_turns ? "in turns" : "by alternating whole processes", begun, time.count());
  if (has_run_out_of_time &&
      std::ranges::count(verdict.cases, Status::kUndecided, &CaseVerdict::status) > 0) {
    described.notes.emplace_back(
        "The budget ended with cases open. Give a larger --budget, or use a quieter machine.");
  }
  // It catches a build that did not happen, and a setting that did not choose the driver it meant
  // to.
  if (is_same_code && record.rounds > 0) {
    described.notes.emplace_back("Warning: both sides are the same code on the same driver.");
  }
  return described;
}

GateOutcome GateLive(Suite base, Suite next, const Policy& policy, const GateOptions& options) {
  const Clock::time_point start = Clock::now();
  std::optional<RecordedSides> recorded = RecordedSides::Of(base, next, policy);
  const BothSides<TemporaryFolder> program_folders;
  base.environment[worker::kProgramFolderVariable] = program_folders[0].path();
  next.environment[worker::kProgramFolderVariable] = program_folders[1].path();
  const BothSides<FileLog> logs = {FileLog(base), FileLog(next)};
  BothSides<Listing> listings = {Listing::Of(base), Listing::Of(next)};
  BothSides<Side> sides = {Side{base, listings[0].setup(), listings[0].capabilities},
                           Side{next, listings[1].setup(), listings[1].capabilities}};
  AgreeOnSpacer(sides);
  if (recorded) recorded->Describe(sides);
  GateOutcome outcome{
      StartVerdict(sides[0].setup, sides[1].setup, policy, options.allow_other_device)};
  Verdict& verdict = outcome.verdict;
  verdict.comparison = {.base_code = CodeHash(base, listings[0].inputs),
                        .new_code = CodeHash(next, listings[1].inputs),
                        .selection = SelectionText(listings[1].cases.selections().at(0), policy),
                        .config = policy.config_hash};
  if (recorded) recorded->Describe(verdict.comparison);
  const std::vector<size_t> cpus =
      options.leaves_threads_free ? std::vector<size_t>() : PlanPinning(sides);

  if (!listings[1].left_out.empty())
    verdict.notes.push_back("Left out: " + FirstFew(listings[1].left_out) + '.');

  const DeviceLock lock({verdict.base, verdict.next});
  std::vector<Pairing> pairings =
      recorded ? recorded->PairCases(listings, policy) : PairListedCases(sides, listings, policy);
  const auto is_admitted = [&](const std::string& name) { return policy.filter.Admits(name); };
  if (pairings.empty() && !(recorded && recorded->HasCount(is_admitted)))
    verdict.FaultUnmatched(policy.filter.text());
  // A suite that shards itself hides the other cases, so it gets its share of the false alarms.
  verdict.shard = listings[1].cases.selections().at(0).shard;
  outcome.tests = std::max(CountTests(pairings, policy), options.least_tests) * verdict.shard.count;
  const size_t needed = FewestRoundsToFail(outcome.tests);
  // The quicker start is the better guess: the other may have met a cold disk.
  const Seconds start_up = std::min(listings[0].start_up_time, listings[1].start_up_time);
  if (options.budget < start_up * needed) RefuseBudget(options.budget, needed, start_up);
  std::erase_if(pairings, [&](const Pairing& pairing) { return !options.holds(pairing.name); });

  const auto spent = [&] { return Clock::now() - start - lock.waited(); };
  outcome.in_turns = listings[0].is_worker && listings[1].is_worker;
  std::unique_ptr<RoundSource> source;
  if (outcome.in_turns) {
    source = std::make_unique<TurnRounds>(sides, options.budget, spent(), policy.metrics, cpus);
  } else {
    source = std::make_unique<ProcessRounds>(
        sides, BothSides<const Results*>{&listings[0].cases, &listings[1].cases},
        options.budget - spent());
  }
  if (recorded) source = recorded->WithTotal(std::move(source));
  outcome.record = JudgeLive(*source, pairings, outcome.tests, verdict);
  if (recorded) {
    recorded->Conclude(
        policy, [&](const std::string& name) { return is_admitted(name) && options.holds(name); },
        verdict);
  }
  outcome.time = spent();
  outcome.has_run_out_of_time = outcome.time >= options.budget;
  for (const size_t side : {0U, 1U}) {
    outcome.loaded.at(side) = logs.at(side).Read(sides.at(side).setup.driver_library);
    // Workload files name all that they read, and a folder's other files are read only to be left
    // out.
    if (!listings.at(side).workloads.empty()) outcome.loaded.at(side).data.clear();
  }
  outcome.is_same_code = !IsScript(next.program) && IsSameCode(outcome);
  // Otherwise --undecided warn would turn a gate that cannot fail into one that always passes.
  if (verdict.Code() == ExitCode::kUndecided && outcome.record.rounds < needed &&
      outcome.has_run_out_of_time) {
    RefuseBudget(options.budget, needed, outcome.time / (outcome.record.rounds + 1));
  }
  return outcome;
}

}  // namespace clgate
