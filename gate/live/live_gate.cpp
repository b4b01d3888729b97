#include "gate/live/live_gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "gate/live/explain.hpp"
#include "gate/live/identical_cases.hpp"
#include "gate/live/pinning.hpp"
#include "gate/live/process_rounds.hpp"
#include "gate/live/recorded_sides.hpp"
#include "gate/live/renamed_cases.hpp"
#include "gate/live/total_rounds.hpp"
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

// The cases that are left are noisy, so their rounds so far are a poor guide.
constexpr double kMarginOfAdvice = 3;

std::string BudgetText(Seconds time) {
  const double seconds = std::ceil(time.count());
  return seconds < 120 ? fmt::format("{}s", seconds) : fmt::format("{}m", std::ceil(seconds / 60));
}

[[noreturn]] void RefuseBudget(const GateOptions& options, size_t rounds, const SuiteRounds& so_far,
                               Seconds time_before) {
  const std::string start =
      fmt::format("a budget of {} is too small to ever fail: that takes {} rounds",
                  FormatDuration(options.budget), rounds);
  const std::optional<Seconds> enough = so_far.EnoughTime(rounds);
  if (!enough)
    throw UsageError(start +
                     ", and not one has ended. Give a far larger --budget, or select fewer cases");
  throw UsageError(
      fmt::format("{}, of about {:.2g} s each. Give --budget {}, which leaves room for noise, or "
                  "select fewer cases",
                  start, so_far.RoundTime().value_or(Seconds()).count(),
                  BudgetText(options.budget_shares * (time_before + *enough))));
}

// Marks the identical ones of `cases`, and runs them once, as far as the options ask for either.
SingleRuns SettleIdentical(const BothSides<Side>& sides, const BothSides<Listing>& listings,
                           const GateOptions& options, std::vector<Pairing>& cases,
                           Verdict& verdict) {
  if (options.identical_cases == IdenticalCases::kTimed) return {};
  const bool runs_them = options.identical_cases == IdenticalCases::kRunOnce;
  if (const std::string reason = WhyNoneIsIdentical(sides, listings); !reason.empty()) {
    if (!runs_them) verdict.notes.push_back(fmt::format("Every case is timed, since {}.", reason));
    return {};
  }
  MarkIdentical(sides, listings, verdict.metrics, cases);
  return runs_them ? RunOnce(sides[1], cases, verdict.metrics) : SingleRuns();
}

// The spacer adds to a short kernel's time, so a gate uses it on both sides or on neither.
void EqualizeSpacer(BothSides<Side>& sides) {
  if (sides[0].setup.has_spacer == sides[1].setup.has_spacer) return;
  for (Side& side : sides) {
    side.suite.environment[worker::kNoSpacerVariable] = "1";
    side.setup.has_spacer = false;
  }
}

void NoteOtherProtocols(const BothSides<Listing>& listings, Verdict& verdict) {
  for (const size_t side : {0U, 1U}) {
    if (listings.at(side).protocol == worker::kVersion) continue;
    verdict.notes.push_back(
        fmt::format("The {} was built with another version of clgate, so both sides ran as plain "
                    "Google Benchmark programs. "
                    "Build it with this version to have them take turns and compare their outputs "
                    "within a tolerance.",
                    side == 0 ? "base" : "new side"));
  }
}

// All that chooses the cases, but for the shard.
std::string SelectionText(Selection selection, const Policy& policy) {
  selection.shard = {};
  return HashText(JsonLine(selection.ToJson()) + policy.filter.text());
}

struct Planned {
  GatePlan plan;
  SingleRuns single_runs = {};  // of the identical cases
  Seconds proof_time{0};        // spent on those. It has an end of its own, so the budget is spared
};

Planned PlanGate(Verdict heading, const BothSides<Side>& sides, BothSides<Listing>& listings,
                 const std::optional<RecordedSides>& recorded, const Policy& policy,
                 const GateOptions& options) {
  Planned planned{{.heading = std::move(heading), .fails_fast = options.fails_fast}};
  GatePlan& plan = planned.plan;
  const auto is_admitted = [&](const std::string& name) { return policy.filter.Admits(name); };
  const auto judges = [&](const std::string& name) {
    return is_admitted(name) && options.holds(name);
  };
  const auto keep_own_cases = [&](bool has_other_match) {
    if (plan.cases.empty() && !has_other_match) plan.heading.FaultUnmatched(policy.filter.text());
    std::erase_if(plan.cases, [&](const Pairing& pairing) { return !options.holds(pairing.name); });
  };
  const auto settle_identical = [&] {
    const Clock::time_point start = Clock::now();
    planned.single_runs = SettleIdentical(sides, listings, options, plan.cases, plan.heading);
    planned.proof_time = Clock::now() - start;
  };
  if (recorded) {
    plan.cases = recorded->PairLaunches(listings, policy);
    settle_identical();
    recorded->PlanProgram(listings, policy, judges, plan);
    keep_own_cases(recorded->HasCount(is_admitted));
  } else {
    plan.cases = PairListedCases(sides, listings, policy);
    keep_own_cases(/*has_other_match=*/false);
    settle_identical();
  }
  plan.tests = CountTests(plan.cases, policy) * options.parts * plan.heading.shard.count;
  return planned;
}

bool IsSameCode(const GateOutcome& outcome) {
  const Verdict& verdict = outcome.verdict;
  const auto& [base, next] = outcome.loaded;
  // A side that has not run has logged nothing.
  const bool are_known = (base.is_known && next.is_known) ||
                         std::ranges::any_of(verdict.cases, &CaseVerdict::is_identical);
  return !DriversDiffer(verdict.base, verdict.next) &&
         verdict.base.environment == verdict.next.environment &&
         verdict.comparison.base_code == verdict.comparison.new_code && are_known &&
         HaveSameLibraries(base, next) && HaveSameData(base, next);
}

}  // namespace

void GateOutcome::Add(const GateOutcome& part) {
  AddPart(verdict, part.verdict);
  verdict.shard = part.verdict.shard;
  verdict.comparison = part.verdict.comparison;
  record.rounds += part.record.rounds;
  time += part.time;
  in_turns = part.in_turns;
  record.cases_by_cpu_time += part.record.cases_by_cpu_time;
  record.throttled_turns += part.record.throttled_turns;
  record.has_stopped_at_failure |= part.record.has_stopped_at_failure;
  has_run_out_of_time |= part.has_run_out_of_time;
  enough_time = std::max(enough_time, part.enough_time);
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
  described.method = fmt::format("Live, {}: {} in {:.0f} s.",
                                 in_turns ? "in turns" : "by alternating whole processes",
                                 Counted(begun, "round"), time.count());
  if (begun == 1 && std::ranges::any_of(verdict.cases, &CaseVerdict::is_identical) &&
      std::ranges::none_of(verdict.cases, &CaseVerdict::rounds))
    described.method = fmt::format("Live, with no case to time, in {:.0f} s.", time.count());
  const bool has_open_cases =
      std::ranges::count(verdict.cases, Status::kUndecided, &CaseVerdict::status) > 0;
  if (has_open_cases && record.has_stopped_at_failure) {
    described.notes.emplace_back("--fail-fast ended the gate with cases open.");
  } else if (has_open_cases && has_run_out_of_time) {
    described.notes.push_back(
        "The budget ended with cases open. " +
        (enough_time ? fmt::format("By the rounds so far, --budget {} would decide them.",
                                   BudgetText(*enough_time))
                     : "A larger --budget is unlikely to decide them: use a quieter machine."));
  }
  if (const auto& [dropped, kept] = record.throttled_turns; dropped + kept > 0) {
    described.notes.push_back(
        fmt::format("The GPU throttled in {}. Of those, {} were dropped on both sides, and {} "
                    "count, since their "
                    "rounds had too few others.",
                    Counted(dropped + kept, "turn"), dropped, kept));
  }
  if (record.cases_by_cpu_time > 0) {
    described.notes.push_back(fmt::format(
        "Other programs crowded the CPUs, so CPU time stood in for the time of {}. That misses a "
        "small loss of parallelism.",
        Counted(record.cases_by_cpu_time, "case")));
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
  BothSides<Listing> listings = {Listing::Of(base), Listing::Of(next)};
  const BothSides<TemporaryFolder> program_folders;
  base.start.program_folder = program_folders[0].path();
  next.start.program_folder = program_folders[1].path();
  const BothSides<FileLog> logs = {FileLog(base), FileLog(next)};
  for (const size_t side : {0U, 1U}) {
    Suite& suite = side == 0 ? base : next;
    listings.at(side).ShareFindings(suite);
    FileLog::NoteLibraries(listings.at(side).libraries, suite);
  }
  BothSides<Side> sides = {Side{base, listings[0].setup()}, Side{next, listings[1].setup()}};

  EqualizeSpacer(sides);
  if (recorded) recorded->Describe(sides);
  Verdict heading =
      StartVerdict(sides[0].setup, sides[1].setup, policy, options.allow_other_device);
  heading.comparison = {.base_code = CodeHash(base, listings[0].inputs),
                        .new_code = CodeHash(next, listings[1].inputs),
                        .selection = SelectionText(listings[1].cases.selections().at(0), policy),
                        .config = policy.config_hash};
  if (recorded) recorded->Describe(heading.comparison);
  const std::vector<size_t> cpus =
      options.leaves_threads_free ? std::vector<size_t>() : PlanPinning(sides);

  NoteOtherProtocols(listings, heading);
  if (!listings[1].left_out.empty())
    heading.notes.push_back("Left out: " + FirstFew(listings[1].left_out) + '.');

  // A suite that shards itself is a part too.
  heading.shard = listings[1].cases.selections().at(0).shard;

  const DeviceLock lock({heading.base, heading.next});
  Planned planned = PlanGate(std::move(heading), sides, listings, recorded, policy, options);
  const GatePlan plan = std::move(planned.plan);

  const auto spent = [&] { return Clock::now() - start - lock.waited(); };
  const Seconds time_before = spent() - planned.proof_time;
  const bool in_turns = listings[0].is_worker && listings[1].is_worker;
  std::unique_ptr<SuiteRounds> rounds;
  if (in_turns) {
    rounds =
        std::make_unique<TurnRounds>(sides, options.budget - time_before, policy.metrics, cpus);
  } else {
    rounds = std::make_unique<ProcessRounds>(
        sides, BothSides<const Results*>{&listings[0].cases, &listings[1].cases},
        options.budget - time_before);
  }
  IdenticalRounds all_rounds(*rounds, std::move(planned.single_runs));
  TotalRounds with_total(all_rounds, plan.program.summands);
  Judgement judged = JudgeLive(plan, with_total);
  GateOutcome outcome{std::move(judged.verdict), plan.tests, std::move(judged.record), spent(),
                      in_turns};
  Verdict& verdict = outcome.verdict;
  outcome.has_run_out_of_time = rounds->has_run_out();
  if (const auto more = outcome.record.rounds_still_needed; more && rounds->RoundTime()) {
    outcome.enough_time =
        options.budget_shares * (options.budget + kMarginOfAdvice * (*more * *rounds->RoundTime()));
  }
  for (const size_t side : {0U, 1U}) {
    outcome.loaded.at(side) = logs.at(side).Read(sides.at(side).setup.driver_library);
    // Workload files name all that they read, and a folder's other files are read only to be left
    // out.
    if (!listings.at(side).workloads.empty()) outcome.loaded.at(side).data.clear();
  }
  if (options.explains)
    Explain(sides, in_turns, plan.cases, outcome.record.evidence, options.keep, verdict);
  outcome.is_same_code = !IsScript(next.program) && IsSameCode(outcome);
  // Otherwise --undecided warn would turn a gate that cannot fail into one that always passes.
  const size_t needed = FewestRoundsToFail(outcome.tests);
  if (verdict.Code() == ExitCode::kUndecided && outcome.record.rounds < needed &&
      outcome.has_run_out_of_time) {
    RefuseBudget(options, needed, *rounds, time_before);
  }
  return outcome;
}

}  // namespace clgate
