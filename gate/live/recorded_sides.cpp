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

Suite ReplayInPlaceOf(const Recording& recording, const Suite& suite) {
  Suite replay = ReplayOf(recording, suite, Samples::kAll);
  replay.arguments = suite.arguments;
  return replay;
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
  static const Pattern kRelative(R"(A "tolerance" of \{"rel": ([^}]*)\})");
  static const Pattern kOther(R"( A "tolerance" of \{"abs".*| If no step is meant.*)");
  row.reason = kOther.RemovedFrom(kRelative.ReplacedIn(row.reason, "--tolerance $1"));
  row.acceptance.changed = true;
}

void Apply(const Finding& finding, CaseVerdict& row) {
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
  RecordedSides sides(Align(before->recording, after->recording, policy), /*are_aligned=*/true);
  sides.sources_ = {base, next};
  if (sides.alignment_.next.Weights().empty())
    throw std::runtime_error("the two recordings have no launch that both can replay");
  base = ReplayInPlaceOf(sides.alignment_.base, base);
  next = ReplayInPlaceOf(sides.alignment_.next, next);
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

std::vector<Pairing> RecordedSides::PairCases(const BothSides<Listing>& listings,
                                              const Policy& policy) {
  Policy by_name = policy;
  by_name.filter = {};
  if (are_aligned_) {
    by_name.renames.clear();
    by_name.case_renames.clear();
  }
  launches_ = clgate::PairCases(listings[0].cases, listings[1].cases, by_name);
  std::vector<Pairing> pairings = launches_;
  if (ListsAll(listings[0], alignment_.base) && ListsAll(listings[1], alignment_.next)) {
    static const CaseResult kTotal{{}, kDeviceTime, 1, kDeviceTime};
    // The total judges the time of a kernel that is gone.
    for (Pairing& pairing : pairings) pairing.policy.may_be_removed |= are_aligned_;
    pairings.push_back({kDeviceTime, policy.For(kDeviceTime), &kTotal, &kTotal});
  }
  std::erase_if(pairings,
                [&](const Pairing& pairing) { return !policy.filter.Admits(pairing.name); });
  return pairings;
}

std::unique_ptr<RoundSource> RecordedSides::WithTotal(std::unique_ptr<RoundSource> source) const {
  std::map<std::string, double> before = alignment_.base.Weights();
  std::map<std::string, double> after = alignment_.next.Weights();
  std::vector<TotalRounds::Launch> launches;
  launches.reserve(launches_.size());
  for (const Pairing& pairing : launches_) {
    launches.push_back(
        {pairing, pairing.base != nullptr ? before[pairing.base->name] : 0, after[pairing.name]});
  }
  return std::make_unique<TotalRounds>(std::move(source), std::move(launches), are_aligned_);
}

bool RecordedSides::HasCount(const std::function<bool(const std::string&)>& judges) const {
  return std::ranges::any_of(CountsOf(alignment_.next),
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
  if (policy.tolerance > 0 && are_aligned_)
    verdict.notes.push_back(
        fmt::format("Floating-point outputs are checked within {:g}.", policy.tolerance));
  NoteShares(verdict);
  NoteCauses(verdict);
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
  for (size_t i = recorder::kLaunches; i < kCountNames.size(); ++i) {
    const uint64_t now = alignment_.next.counts.at(i);
    if (base.counts.at(i) != now && base.counts.at(i) == base.second_counts.at(i))
      changes.push_back(fmt::format("{} from {} to {}", kCountNames.at(i), base.counts.at(i), now));
  }
  if (!changes.empty())
    verdict.notes.push_back(
        fmt::format("The program's calls changed: {}.", fmt::join(changes, ", ")));
}

}  // namespace clgate
