#include "gate/live/recorded_sides.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gate/live/total_rounds.hpp"
#include "gate/recording/record.hpp"
#include "gate/recording/totals.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/counts.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

std::optional<StoredRecording> RecordingOf(const Suite& suite) {
  return suite.replayed ? StoredRecording{suite.replayed->recording} : IndexOf(suite);
}

// Only for a program that was recorded just now: a folder's sources may have been edited.
bool RunAlike(const Suite& base, const Suite& next) {
  if (!next.replayed) return false;
  if (base.environment == next.environment) return true;
  for (const char* name : {"LD_LIBRARY_PATH", "LD_PRELOAD", "OPENCL_LAYERS"}) {
    if (base.Variable(name) != next.Variable(name)) return false;
  }
  const Setup before = Listing::Of(base).setup();
  const Setup after = Listing::Of(next).setup();
  return !DriversDiffer(before, after) && !DevicesDiffer(before, after) &&
         before.environment == after.environment;
}

bool ListsAll(const Listing& listing, const Recording& recording) {
  const std::map<std::string, double> weights = recording.Weights();
  return weights.size() == listing.cases.cases().size() &&
         std::ranges::all_of(listing.cases.cases(), [&](const CaseResult& listed) {
           return weights.contains(listed.name);
         });
}

// The replay's own advice is for a workload file, which the user does not have.
void AdviseOnWrongOutput(CaseVerdict& row) {
  static const Pattern kStart(R"(A "tolerance" of \{"rel": )");
  static const Pattern kOther(
      R"( A "tolerance" of \{"abs".*| If no step is meant.*|\}(?= would pass))");
  row.reason = kOther.RemovedFrom(kStart.ReplacedIn(row.reason, "--tolerance "));
  row.acceptance.changed = true;
}

void Apply(const Finding& finding, CaseVerdict& row) {
  row.checked |= finding.is_identical;
  if (finding.reason.empty()) return;
  if (row.reason.ends_with('.')) row.reason.pop_back();
  if (finding.status < Status::kSlower) {
    row.reason.clear();
    row.acceptance.changed = finding.status == Status::kChanged;
  }
  row.status = std::min(row.status, finding.status);
  row.reason += (row.reason.empty() ? "" : "; ") + finding.reason;
}

}  // namespace

std::optional<RecordedSides> RecordedSides::Of(Suite& base, Suite& next, const Policy& policy) {
  const std::optional<StoredRecording> before = RecordingOf(base);
  const std::optional<StoredRecording> after = RecordingOf(next);
  if (!before || !after) return std::nullopt;
  if (before->is_edited || after->is_edited)
    return RecordedSides({before->recording, after->recording}, /*are_aligned=*/false);
  RecordedSides sides(Align(WithCurrentNames(before->recording), WithCurrentNames(after->recording),
                            policy, next, RunAlike(base, next)),
                      /*are_aligned=*/true);
  sides.sources_ = {base, next};
  if (sides.alignment_.next.Weights().empty())
    throw std::runtime_error("the two recordings have no launch that both can replay");
  base = ReplayOf(sides.alignment_.base, base, Samples::kAll);
  next = ReplayOf(sides.alignment_.next, next, Samples::kAll);
  return sides;
}

void RecordedSides::Describe(BothSides<Side>& sides) const {
  NoteCoverage(alignment_.base, sides[0].setup);
  NoteCoverage(alignment_.next, sides[1].setup);
}

// Two programs may differ in their host code alone.
void RecordedSides::Describe(Comparison& comparison) const {
  if (alignment_.base.code.empty() || alignment_.next.code.empty()) return;
  comparison.base_code = alignment_.base.code;
  comparison.new_code = alignment_.next.code;
}

std::vector<Pairing> RecordedSides::PairCases(
    const BothSides<Listing>& listings, const Policy& policy,
    const std::function<void(std::vector<Pairing>&)>& mark_identical) {
  Policy by_name = policy;
  by_name.filter = {};
  if (are_aligned_) {
    by_name.renames.clear();
    by_name.case_renames.clear();
  }
  launches_ = clgate::PairCases(listings[0].cases, listings[1].cases, by_name);
  std::map<std::string, double> before = alignment_.base.Weights();
  std::map<std::string, double> after = alignment_.next.Weights();
  for (Pairing& launch : launches_) {
    const auto finding = alignment_.findings.find(launch.name);
    launch.needs_rounds =
        (launch.base != nullptr && before[launch.base->name] != after[launch.name]) ||
        (finding != alignment_.findings.end() && finding->second.status != Status::kSkipped);
  }
  mark_identical(launches_);

  std::vector<Pairing> pairings = launches_;
  if (ListsAll(listings[0], alignment_.base) && ListsAll(listings[1], alignment_.next)) {
    static const CaseResult kTotal{{}, kDeviceTime, 1, kDeviceTime};
    // The total judges the time of a kernel that is gone.
    for (Pairing& pairing : pairings) pairing.policy.may_be_removed |= are_aligned_;
    pairings.push_back({kDeviceTime, policy.For(kDeviceTime), &kTotal, &kTotal});
    pairings.back().is_identical = std::ranges::all_of(launches_, &Pairing::is_identical);
  }
  std::erase_if(pairings,
                [&](const Pairing& pairing) { return !policy.filter.Admits(pairing.name); });
  return pairings;
}

std::unique_ptr<RoundSource> RecordedSides::WithTotal(RoundSource& source) const {
  std::map<std::string, double> recorded_ns;
  for (const UseRecord& use : alignment_.next.uses) {
    for (const LaunchRecord& sample : use.samples)
      recorded_ns[CaseNameOf(use, sample)] = sample.replayed_ns;
  }
  std::map<std::string, double> before = alignment_.base.Weights();
  std::map<std::string, double> after = alignment_.next.Weights();
  std::vector<TotalRounds::Launch> launches;
  launches.reserve(launches_.size());
  for (const Pairing& pairing : launches_) {
    launches.push_back({pairing, pairing.base != nullptr ? before[pairing.base->name] : 0,
                        after[pairing.name], recorded_ns[pairing.name]});
  }
  return std::make_unique<TotalRounds>(source, std::move(launches), are_aligned_);
}

bool RecordedSides::HasCount(const std::function<bool(const std::string&)>& judges) const {
  return judges(kProgramResult) ||
         std::ranges::any_of(CountsOf(alignment_.next),
                             [&](const auto& count) { return judges(count.first); });
}

void RecordedSides::Conclude(const Policy& policy,
                             const std::function<bool(const std::string&)>& judges,
                             Verdict& verdict) const {
  bool is_a_launch_broken = false;
  for (CaseVerdict& row : verdict.cases) {
    if (row.name == kDeviceTime) continue;
    if (are_aligned_ && row.reason.starts_with(kWrongResult)) AdviseOnWrongOutput(row);
    if (alignment_.findings.contains(row.name)) Apply(alignment_.findings.at(row.name), row);
    is_a_launch_broken |= row.status <= Status::kMissing;
  }
  for (CaseVerdict& row : verdict.cases) {
    if (row.name != kDeviceTime) continue;
    // The launch has the blame, and a sum without it means nothing.
    const auto lost = std::ranges::find_if(alignment_.findings, [](const auto& entry) {
      return entry.second.status <= Status::kMissing;
    });
    if (lost != alignment_.findings.end())
      row = {row.name, row.metric, Status::kBroken, "it cannot be summed without " + lost->first,
             true};
    if (row.status == Status::kBroken && is_a_launch_broken) row.status = Status::kSkipped;
    row.threshold = policy.For(row.name).threshold;
  }
  const std::map<std::string, Observation> before = CountsOf(alignment_.base);
  for (const auto& [name, count] : CountsOf(alignment_.next)) {
    const Pairing pairing{name, policy.For(name)};
    if (judges(name)) AddCase(pairing, {JudgeCount(pairing, before.at(name), count)}, verdict);
  }
  if (judges(kProgramResult)) JudgeResult(policy.For(kProgramResult), verdict);
  if (policy.tolerance > 0 && are_aligned_)
    verdict.notes.push_back(
        fmt::format("Floating-point outputs are checked within {:g}.", policy.tolerance));
  NoteShares(verdict);
  NoteCauses(verdict);
}

// It gets a row only where the verdict would otherwise pass. A failing one has a likelier cause.
void RecordedSides::JudgeResult(const CasePolicy& policy, Verdict& verdict) const {
  constexpr const char* kOther = "the program's last download is not the base's";
  const bool is_accepted = std::ranges::any_of(alignment_.findings, [](const auto& entry) {
    return entry.second.status == Status::kAccepted;
  });
  if (alignment_.result != Result::kOther || is_accepted || policy.may_be_changed ||
      policy.is_ignored)
    return;
  if (verdict.Code() == ExitCode::kRegression || verdict.Code() == ExitCode::kBroken)
    return verdict.notes.push_back(fmt::format("Also, {}.", kOther));
  verdict.cases.push_back(
      {.name = kProgramResult,
       .metric = Metric::Named(counters::kTotalBytes),
       .status = Status::kChanged,
       .reason =
           fmt::format("{}, though every kept launch is right. Look at the host code", kOther),
       .threshold = verdict.threshold,
       .acceptance = {.changed = true}});
}

// Of the new side's time, or for a kernel that is gone, of the base's. They come from the times
// inside the program, which every launch has, however its case has ended.
void RecordedSides::NoteShares(Verdict& verdict) const {
  std::map<std::string, double> shares;
  for (const Recording* side : {&alignment_.base, &alignment_.next}) {
    double whole = 0;
    for (const UseRecord& use : side->uses) whole += use.device_ns;
    for (const UseRecord& use : side->uses) {
      double replayed = 0;
      for (const LaunchRecord& sample : use.samples)
        replayed += sample.weight * (sample.replayed_ns + 1);
      for (const LaunchRecord& sample : use.samples) {
        shares[CaseNameOf(use, sample)] =
            use.device_ns / whole * sample.weight * (sample.replayed_ns + 1) / replayed;
      }
    }
  }
  for (CaseVerdict& row : verdict.cases) {
    if (shares.contains(row.name)) row.share = shares[row.name];
  }
}

void RecordedSides::NoteCauses(Verdict& verdict) const {
  const Recording& base = alignment_.base;
  std::vector<std::string> changes;
  for (size_t i = recorder::kLaunches; i <= recorder::kAllocations; ++i) {
    const uint64_t now = alignment_.next.counts.at(i);
    if (!IsWithinChance(static_cast<double>(base.counts.at(i)),
                        static_cast<double>(base.second_counts.at(i)), static_cast<double>(now)))
      changes.push_back(fmt::format("{} from {} to {}", kCountNames.at(i), base.counts.at(i), now));
  }
  if (!changes.empty())
    verdict.notes.push_back(
        fmt::format("The program's calls changed: {}.", fmt::join(changes, ", ")));
}

}  // namespace clgate
