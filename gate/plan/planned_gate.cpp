#include "gate/plan/planned_gate.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "gate/model/pairing.hpp"
#include "gate/plan/identical_cases.hpp"
#include "gate/plan/renamed_cases.hpp"
#include "gate/suites/libraries.hpp"
#include "io/json_text.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"
#include "protocol/hash.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

// The spacer adds to a short kernel's time, so a gate uses it on both sides or on neither.
void EqualizeSpacer(BothSides<Side>& sides) {
  if (sides[0].setup.has_spacer == sides[1].setup.has_spacer) return;
  for (Side& side : sides) {
    side.suite.environment[worker::kNoSpacerVariable] = "1";
    side.setup.has_spacer = false;
  }
}

void NoteOtherProtocols(const BothSides<Listing>& listings, Findings& verdict) {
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

}  // namespace

PlannedGate::PlannedGate(Suite base, Suite next, const Policy& policy, const PlanOptions& options)
    : recorded_(RecordedSides::Of(base, next, policy)),
      listings_{Listing::Of(base), Listing::Of(next)},
      sides_{Side{base, listings_[0].setup()}, Side{next, listings_[1].setup()}} {
  for (const size_t side : {0U, 1U}) {
    Suite& suite = sides_.at(side).suite;
    suite.start.program_folder = program_folders_.at(side).path();
    logs_.at(side).emplace(suite);
    listings_.at(side).ShareFindings(suite);
    FileLog::NoteLibraries(listings_.at(side).libraries, suite);
  }
  EqualizeSpacer(sides_);
  if (recorded_) recorded_->Describe(sides_, code_);
  if (code_[0].empty())
    code_ = {CodeHash(base, listings_[0].inputs), CodeHash(next, listings_[1].inputs)};
  PlanHeading(policy, options);
  lock_.emplace(std::vector{sides_[0].setup, sides_[1].setup});
  PlanCases(policy, options);
  plan_.tests = CountTests(plan_.cases, policy) * options.parts * plan_.heading.shard.count;
  plan_.is_part = options.is_of_baseline || options.shard.count > 1;
  plan_.in_turns = listings_[0].is_worker && listings_[1].is_worker;
  plan_.runs_identical_cases = options.identical_cases == IdenticalCases::kRunOnce;
  plan_.fails_fast = options.fails_fast;
}

BothSides<const Suite*> PlannedGate::programs() const {
  return recorded_ ? recorded_->programs() : BothSides<const Suite*>{};
}

LoadedFiles PlannedGate::LoadedBy(size_t side) const {
  LoadedFiles loaded = logs_.at(side)->Read(sides_.at(side).setup.driver_library);
  // Workload files name all that they read. A folder's other files are read only to be left out.
  if (!listings_.at(side).workloads.empty()) loaded.data.clear();
  return loaded;
}

void PlannedGate::PlanHeading(const Policy& policy, const PlanOptions& options) {
  Findings& heading = plan_.heading;
  heading = CompareSetups(sides_[0].setup, sides_[1].setup, policy, options.allow_other_device,
                          recorded_ && recorded_->IsJudgedWhole(policy));
  for (Setup* setup : {&heading.base, &heading.next}) setup->DropLocalPaths();
  const Selection& selection = listings_[1].cases.selections().at(0);
  const auto [base_code, new_code] = options.sources.value_or(code_);
  heading.comparison = {base_code, new_code, options.sources.has_value(),
                        SelectionText(selection, policy), policy.config_hash};
  heading.shard = options.shard.count > 1 ? options.shard : selection.shard;
  NoteOtherProtocols(listings_, heading);
  if (!listings_[1].left_out.empty())
    heading.notes.push_back("Left out: " + FirstFew(listings_[1].left_out) + '.');
}

void PlannedGate::PlanCases(const Policy& policy, const PlanOptions& options) {
  const auto is_admitted = [&](const std::string& name) { return policy.filter.Admits(name); };
  const auto holds = [&](const std::string& name) {
    const std::string row = recorded_ ? FirstLaunchOf(name) : name;
    return options.cases.Holds(row) && options.shard.Holds(row);
  };
  const auto keep_own_cases = [&](bool has_other_match) {
    if (plan_.cases.empty() && !has_other_match) plan_.heading.FaultUnmatched(policy.filter.text());
    std::erase_if(plan_.cases, [&](const Pairing& pairing) { return !holds(pairing.name); });
  };
  if (recorded_) {
    plan_.cases = recorded_->PairLaunches(listings_, policy);
    FindIdenticalCases(options.identical_cases);
    recorded_->PlanProgram(listings_, policy, holds, plan_);
    const bool run_alike = WhyNoneIsIdentical(sides_, listings_).empty();
    recorded_->PlanTimedCases(
        policy, run_alike && options.identical_cases != IdenticalCases::kTimed, holds, plan_);
    keep_own_cases(recorded_->HasCount(is_admitted) || !plan_.program.untimed.empty());
  } else {
    plan_.cases = PairListedCases(sides_, listings_, policy);
    keep_own_cases(/*has_other_match=*/false);
    FindIdenticalCases(options.identical_cases);
  }
}

void PlannedGate::FindIdenticalCases(IdenticalCases treatment) {
  if (treatment == IdenticalCases::kTimed) return;
  const auto start = std::chrono::steady_clock::now();
  const std::string reason = WhyNoneIsIdentical(sides_, listings_);
  if (reason.empty()) {
    MarkIdentical(sides_, listings_, plan_.heading.metrics, plan_.cases);
  } else if (treatment == IdenticalCases::kNotRun) {
    plan_.heading.notes.push_back(fmt::format("Every case is timed, since {}.", reason));
  }
  proof_time_ = std::chrono::steady_clock::now() - start;
}

}  // namespace clgate
