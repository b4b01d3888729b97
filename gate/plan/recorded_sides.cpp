#include "gate/plan/recorded_sides.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gate/model/pairing.hpp"
#include "gate/plan/lost_waits.hpp"
#include "gate/plan/self_tuning.hpp"
#include "gate/plan/timed_cases.hpp"
#include "gate/recording/record.hpp"
#include "gate/recording/replayer.hpp"
#include "gate/recording/totals.hpp"
#include "gate/recording/variation.hpp"
#include "gate/timing/fixed_time.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

std::optional<StoredRecording> RecordingOf(const Suite& suite) {
  return suite.replayed ? StoredRecording{suite.replayed->recording} : IndexOf(suite);
}

// Only for a program that was recorded just now: a folder's sources may have been edited.
bool RunAlike(const Suite& base, const Suite& next) {
  if (!next.replayed) return false;
  if (base.environment == next.environment &&
      base.start.default_device == next.start.default_device)
    return true;
  for (const char* name : {"LD_LIBRARY_PATH", "LD_PRELOAD", "OPENCL_LAYERS"}) {
    if (base.Variable(name) != next.Variable(name)) return false;
  }
  const Setup before = Listing::Of(base).setup();
  const Setup after = Listing::Of(next).setup();
  return !DriversDiffer(before, after) && !DevicesDiffer(before, after) &&
         before.environment == after.environment;
}

bool RunsForFixedTime(const Suite& suite) {
  const Suite* const program = ProgramBehind(suite);
  return program != nullptr && FindClockedAmounts(*program, RunTimed(*program)).any();
}

bool ListsAll(const Listing& listing, const Recording& recording) {
  const std::map<std::string, double> weights = recording.Weights();
  return weights.size() == listing.cases.cases().size() &&
         std::ranges::all_of(listing.cases.cases(), [&](const CaseResult& listed) {
           return weights.contains(listed.name);
         });
}

}  // namespace

std::optional<RecordedSides> RecordedSides::Of(Suite& base, Suite& next, const Policy& policy) {
  const std::optional<StoredRecording> before = RecordingOf(base);
  std::optional<StoredRecording> after = RecordingOf(next);
  if (!before || !after) return std::nullopt;
  if (before->is_edited || after->is_edited)
    return RecordedSides(
        {before->recording,
         after->recording,
         {},
         {{"its workload files are edited, so they no longer stand for a program"}}},
        /*are_aligned=*/false);
  if (const Suite* program = ProgramBehind(next);
      program != nullptr &&
      after->recording.counts[recorder::kBuilds] > before->recording.counts[recorder::kBuilds])
    SettleBuilds(RunTimed(*program).builds, after->recording);
  const Recording old = WithCurrentNames(before->recording),
                  own = WithCurrentNames(after->recording);
  const Circumstances circumstances{
      [&](const Recording& part) { return std::make_unique<Replayer>(part, next); },
      RunAlike(base, next), [&] { return RunsForFixedTime(base); }};
  RecordedSides sides(Align(old, own, policy, circumstances), /*are_aligned=*/true);
  if (sides.alignment_.result.finding.status < Status::kAccepted) {
    if (std::optional<Suite> alike =
            RecordedAsBaseRan(old, own, {ProgramBehind(base), ProgramBehind(next)})) {
      next = std::move(*alike);
      std::optional<RecordedSides> again = Of(base, next, policy);
      again.value().alignment_.result.finding.reason +=
          "; both programs vary their launches by themselves, so a run of the new side that "
          "launched otherwise than the base was set aside";
      return again;
    }
  }
  CheckLostWaits(old, own, {ProgramBehind(base), ProgramBehind(next)}, policy, circumstances,
                 sides.alignment_.result);
  sides.sources_ = {base, next};
  if (sides.alignment_.next.Weights().empty() && ProgramBehind(next) == nullptr)
    throw std::runtime_error("the two recordings have no launch that both can replay");
  base = ReplayOf(sides.alignment_.base, base, Samples::kAll);
  next = ReplayOf(sides.alignment_.next, next, Samples::kAll);
  // Their hashes must be of one kind.
  base.start.trusts_data_names = next.start.trusts_data_names &= base.start.trusts_data_names;
  return sides;
}

void RecordedSides::Describe(BothSides<Side>& sides, BothSides<std::string>& code) const {
  NoteCoverage(alignment_.base, sides[0].setup);
  NoteCoverage(alignment_.next, sides[1].setup);
  // Two programs with equal launches may differ in their host code.
  if (!alignment_.base.code.empty() && !alignment_.next.code.empty())
    code = {alignment_.base.code, alignment_.next.code};
}

std::vector<Pairing> RecordedSides::PairLaunches(const BothSides<Listing>& listings,
                                                 const Policy& policy) const {
  Policy by_name = policy;
  by_name.filter = {};
  if (are_aligned_) {
    by_name.renames.clear();
    by_name.case_renames.clear();
  }
  std::vector<Pairing> launches = PairCases(listings[0].cases, listings[1].cases, by_name);
  std::map<std::string, double> before = alignment_.base.Weights();
  std::map<std::string, double> after = alignment_.next.Weights();
  std::map<std::string, double> shares = Shares();
  for (Pairing& launch : launches) {
    launch.is_aligned = are_aligned_;
    launch.is_summed = !launch.policy.is_ignored;
    launch.share = shares[launch.name];
    if (alignment_.findings.contains(launch.name))
      launch.finding = alignment_.findings.at(launch.name);
    launch.needs_rounds = (launch.base && before[launch.base->name] != after[launch.name]) ||
                          launch.finding.status != Status::kSkipped;
  }
  return launches;
}

void RecordedSides::PlanProgram(const BothSides<Listing>& listings, const Policy& policy,
                                const std::function<bool(const std::string&)>& holds,
                                GatePlan& plan) const {
  ProgramPlan& program = plan.program;
  std::map<std::string, double> recorded_ns;
  for (const UseRecord& use : alignment_.next.uses) {
    for (const LaunchRecord& sample : use.samples)
      recorded_ns[CaseNameOf(use, sample)] = sample.replayed_ns;
  }
  std::map<std::string, double> before = alignment_.base.Weights();
  std::map<std::string, double> after = alignment_.next.Weights();
  for (const Pairing& launch : plan.cases)
    program.summands.push_back({launch, launch.base ? before[launch.base->name] : 0,
                                after[launch.name], recorded_ns[launch.name]});
  if (!plan.cases.empty() && ListsAll(listings[0], alignment_.base) &&
      ListsAll(listings[1], alignment_.next)) {
    for (Pairing& launch : plan.cases) launch.is_judged_by_total = are_aligned_ && !launch.next;
    const ListedCase total{kDeviceTime, kDeviceTime};
    plan.cases.push_back({.name = kDeviceTime,
                          .policy = policy.For(kDeviceTime),
                          .base = total,
                          .next = total,
                          .is_identical = std::ranges::all_of(plan.cases, &Pairing::is_identical)});
  }
  std::erase_if(plan.cases, [&](const Pairing& pairing) { return !policy.Selects(pairing.name); });

  const std::map<std::string, double> after_names = alignment_.next.Weights();
  for (const auto& [name, finding] : alignment_.findings) {
    if (finding.status <= Status::kMissing && !after_names.contains(name) &&
        program.lost_launch.empty())
      program.lost_launch = name;
  }
  const std::map<std::string, Observation> base_counts = CountsOf(alignment_.base);
  for (const auto& [name, count] : CountsOf(alignment_.next)) {
    if (holds(name) && policy.filter.Admits(name))
      program.counts.push_back({PairingOfCount(name, policy), base_counts.at(name), count});
  }
  if (holds(kProgramResult)) {
    const ResultComparison& result = alignment_.result;
    Pairing pairing{kProgramResult, policy.For(kProgramResult)};
    pairing.finding = result.finding;
    if (!policy.filter.Admits(kProgramResult))
      pairing.finding = {"the filter leaves it out, so it is not judged: " + result.finding.reason};
    program.result = {pairing, static_cast<double>(result.bytes), result.is_host_fault};
  }
  if (policy.tolerance > 0 && are_aligned_)
    plan.heading.notes.push_back(
        fmt::format("Floating-point outputs are checked within {:g}.", policy.tolerance));
  if (const std::vector<std::string> changes = ChangedCalls(); !changes.empty())
    plan.heading.notes.push_back(
        fmt::format("The program's calls changed: {}.", fmt::join(changes, ", ")));
}

void RecordedSides::PlanTimedCases(const Policy& policy, bool may_be_proven_same,
                                   const std::function<bool(const std::string&)>& holds,
                                   GatePlan& plan) const {
  const std::string& identity = alignment_.base.identity;
  // Other calls show a difference that no file does, such as in a folder's listing.
  const bool proven_same = may_be_proven_same && !identity.empty() &&
                           identity == alignment_.next.identity && ChangedCalls().empty();
  for (const Pairing& pairing : PairTimedCases(sources_, policy, proven_same)) {
    const bool is_judged = !pairing.policy.is_ignored && pairing.finding.reason.empty();
    if (proven_same || !is_judged) {
      if (holds(pairing.name)) plan.program.untimed.push_back(pairing);
    } else {
      plan.cases.push_back(pairing);
    }
    plan.program.is_timed |= pairing.name == kWorkTime && is_judged;
  }
}

bool RecordedSides::IsJudgedWhole(const Policy& policy) const {
  const ResultComparison& result = alignment_.result;
  // A result that fails has told what is wrong already.
  return programs()[1] != nullptr && !policy.RestsOnReplays() && result.bytes > 0 &&
         result.finding.status != Status::kUndecided;
}

BothSides<const Suite*> RecordedSides::programs() const {
  return {ProgramBehind(sources_[0]), ProgramBehind(sources_[1])};
}

bool RecordedSides::HasCount(const std::function<bool(const std::string&)>& judges) const {
  return judges(kProgramResult) ||
         std::ranges::any_of(CountsOf(alignment_.next),
                             [&](const auto& count) { return judges(count.first); });
}

Pairing RecordedSides::PairingOfCount(const std::string& name, const Policy& policy) const {
  Pairing pairing{name, policy.For(name)};
  const uint64_t before = alignment_.base.failed_builds;
  const uint64_t now = alignment_.next.failed_builds;
  if (name.ends_with(kCountNames[recorder::kBuilds]) && now > before &&
      !alignment_.base.flows.empty()) {
    pairing.finding = {fmt::format("{} on the new side, and {} in the base",
                                   Counted(now, "build") + (now == 1 ? " fails" : " fail"), before),
                       pairing.policy.may_be_changed ? Status::kAccepted : Status::kChanged};
  }
  return pairing;
}

// Each launch's share of the new side's time. They come from the times inside the program, which
// every launch has, however its case has ended.
std::map<std::string, double> RecordedSides::Shares() const {
  std::map<std::string, double> shares;
  double whole = 0;
  for (const UseRecord& use : alignment_.next.uses) whole += use.device_ns;
  for (const UseRecord& use : alignment_.next.uses) {
    double replayed = 0;
    for (const LaunchRecord& sample : use.samples)
      replayed += sample.weight * (sample.replayed_ns + 1);
    for (const LaunchRecord& sample : use.samples) {
      shares[CaseNameOf(use, sample)] =
          use.device_ns / whole * sample.weight * (sample.replayed_ns + 1) / replayed;
    }
  }
  return shares;
}

std::vector<std::string> RecordedSides::ChangedCalls() const {
  const Recording& base = alignment_.base;
  std::vector<std::string> changes;
  for (size_t i = recorder::kLaunches; i <= recorder::kAllocations; ++i) {
    if (i == recorder::kCopies && base.flows.empty()) continue;  // release 0.1 did not count them
    const uint64_t now = alignment_.next.counts.at(i);
    if (!IsWithinChance(static_cast<double>(base.counts.at(i)),
                        static_cast<double>(base.second_counts.at(i)), static_cast<double>(now)))
      changes.push_back(fmt::format("{} from {} to {}", kCountNames.at(i), base.counts.at(i), now));
  }
  return changes;
}

}  // namespace clgate
