#include "gate/align/result_comparer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/align/divergence.hpp"
#include "gate/align/download_order.hpp"
#include "gate/align/host_doubts.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

// A smaller download that depends on random inputs may be the same in two runs by chance.
constexpr uint64_t kLeastTellingBytes = 64;

// Downloads that match if the same commands lead to them, whatever their data.
Downloads ByLineage(Downloads downloads) {
  for (Download& download : downloads) {
    download.digest = fmt::format("{} {} {} {}", download.lineage, download.box.offset,
                                  download.box.bytes(), download.box.end());
    download.content = {};
  }
  return downloads;
}

}  // namespace

ResultComparer::ResultComparer(const Recording& base, const Recording& next, const Policy& policy,
                               const Circumstances& circumstances, Reading reading)
    : reading_(reading),
      runs_(base, next, policy, circumstances.start_replays, reading.order),
      matcher_(base_, next_, runs_.randomness(), circumstances.start_replays,
               {.tolerance = {policy.For(kProgramResult).tolerance},
                .may_round_otherwise =
                    !circumstances.run_alike ||
                    !std::ranges::includes(base_.configurations(), next_.configurations()),
                .is_tolerance_final = policy.For(kProgramResult).tolerance != policy.tolerance,
                .is_by_position = !reading.ignores_positions && runs_.have_one_thread() &&
                                  AreFetchedAlike(base_.downloads(), next_.downloads())}),
      settled_(base_.downloads().size()),
      given_(next_.downloads()) {}

ResultComparison ResultComparer::Run() {
  SettleUnwanted();
  Failure failure = CompareDownloads();
  if (!failure) failure = CheckLaterDownloads();
  if (!failure) failure = CheckHost();
  if (!failure) failure = CheckUnwritten();
  if (!failure) failure = CheckEditedKernels();

  std::map<Settled, size_t> counts;
  for (const Settled way : settled_) ++counts[way];
  ResultComparison result{.finding = failure.value_or(Summarized(counts, widest_tolerance_)),
                          .is_host_fault = is_host_fault_,
                          .reaches_host = reaches_host_,
                          .is_within_launch_tolerance = !matcher_.is_tolerance_widened()};
  for (const Download& download : base_.downloads()) result.bytes += download.box.bytes();
  result.is_confirmed = base_.UsesBehind(failure || base_.recording().is_flow_cut
                                             ? Downloads()
                                             : Those({Settled::kByData, Settled::kByReplay}));
  result.rests_on_launches =
      base_.UsesBehind(Those({Settled::kAsChaotic, Settled::kByFlow, Settled::kByLinks}));
  for (size_t use = 0; use < result.is_confirmed.size(); ++use)
    result.is_confirmed[use] = result.is_confirmed[use] && !result.rests_on_launches[use];
  return result;
}

OutputMatch ResultComparer::CompareOutput() const {
  const OutputMatch match = CompareOutputs(base_.recording(), next_.recording());
  // Rounding may change it, and a result that varies is not in the words that stay the same.
  const auto is_steady = [&](const Download& download) { return IsSteady(download); };
  const bool is_telling = match == OutputMatch::kDifferent
                              ? widest_tolerance_ == 0 && Those({Settled::kAsChaotic}).empty()
                              : std::ranges::all_of(base_.downloads(), is_steady);
  return is_telling ? match : OutputMatch::kUnknown;
}

void ResultComparer::SettleUnwanted() {
  const auto views = [](const Dataflow& side) {
    return std::ranges::count(side.downloads(), true, &Download::is_view);
  };
  // A program that waits less often sees fewer states of its memory, but still the last.
  const bool waits_less = views(next_) < views(base_);
  std::map<uint64_t, size_t> last_steps;
  for (const Download& download : base_.downloads())
    last_steps[download.box.memory] = download.step;
  std::set<std::string> seen;
  for (const Download& download : base_.downloads()) {
    const bool is_repeat =
        runs_.randomness().HasVaryingCount(download.digest) && !seen.insert(download.digest).second;
    const bool is_passing = (waits_less || download.is_by_chance) && download.is_view &&
                            download.step != last_steps[download.box.memory];
    if (is_repeat || is_passing) settled_[download.position] = Settled::kAsChance;
    if (download.influences.is_accepted) settled_[download.position] = Settled::kByAcceptance;
  }
}

// Data that matches needs no other proof, whatever might have made it vary.
ResultComparer::Failure ResultComparer::CompareDownloads() {
  for (;;) {
    const Downloads open = Those({Settled::kNot});
    const std::optional<Mismatch> first = MatchData(open, next_.downloads(), Settled::kByData);
    if (!first) return std::nullopt;
    if (!IsOfAcceptedKernel(*first)) break;
    const uint64_t memory = DownloadAt(open, first->base_step).box.memory;
    Settle(Only(open, [&](const Download& download) { return download.box.memory == memory; }),
           Settled::kByAcceptance);
  }
  const Downloads steady =
      Only(Those({Settled::kNot}), [&](const Download& download) { return IsSteady(download); });
  if (const auto mismatch = MatchData(steady, next_.downloads(), Settled::kByData);
      mismatch && !SettleAsChaotic(steady, *mismatch))
    return DiffersInData(*mismatch, steady, next_.downloads());
  const Failure failure = CompareAgreedOutputs();
  return failure ? failure : CompareVarying();
}

// In a chaotic system, any change of rounding gives other data in the end. The same commands and
// the edited kernels' kept launches must then vouch for it.
bool ResultComparer::SettleAsChaotic(const Downloads& wanted, const Mismatch& mismatch) {
  if (!matcher_.rules().may_round_otherwise || matcher_.rules().tolerance.stated > 0 ||
      mismatch.difference.empty() || MatchFlow(wanted).mismatch)
    return false;
  const Download& first = DownloadAt(wanted, mismatch.base_step);
  if (!ValueLayout(first.type).has_floats()) return false;
  const std::optional<DownloadMatch> match = matcher_.MatchWithinChaos(wanted, next_.downloads());
  if (!match || match->mismatch) return false;
  NoteUsed(*match);
  for (const auto& [step, base_steps] : match->used_steps) {
    for (const size_t base_step : base_steps) {
      const Download& old = DownloadAt(wanted, base_step);
      const bool is_exact = old.digest == DownloadAt(next_.downloads(), step).digest;
      settled_[old.position] = is_exact ? Settled::kByData : Settled::kAsChaotic;
    }
  }
  Settle(Only(wanted, [&](const Download& old) { return settled_[old.position] == Settled::kNot; }),
         Settled::kAsChance);
  return true;
}

// Two runs of a kernel with atomics may agree by chance, but mostly only the order is free.
ResultComparer::Failure ResultComparer::CompareAgreedOutputs() {
  const Downloads agreed = Only(Those({Settled::kNot}), [&](const Download& download) {
    return runs_.randomness().IsSteady(download.digest) && download.influences.is_edited &&
           !download.influences.is_random && !IsPastCommonEnd(download);
  });
  const std::optional<Mismatch> mismatch =
      matcher_.MatchWithinTolerance(agreed, next_.downloads()).mismatch;
  if (std::list<std::string> data;
      !mismatch ||
      !matcher_.MatchWithinTolerance(InAnyOrder(agreed, data), InAnyOrder(next_.downloads(), data))
           .mismatch)
    return std::nullopt;
  return NotCompared(
      Worded(base_, *mismatch) +
      ". The base's two runs agree on it, and an edited kernel leads to it. But so does one whose "
      "output may vary, so this could be chance");
}

ResultComparer::Failure ResultComparer::CompareVarying() {
  std::string why_not_replayed = runs_.randomness().has_steady_launches()
                                     ? "its output varies on the same inputs"
                                     : "the base's own commands vary";
  const Downloads random = Only(Those({Settled::kNot}), [&](const Download& download) {
    return download.influences.is_random && !download.influences.is_unstable &&
           !IsPastCommonEnd(download);
  });
  // Where the commands follow from the inputs, the new side's do not fit the base's inputs, and a
  // kernel could run on past its buffers.
  if (!random.empty() && runs_.randomness().has_steady_launches() &&
      (matcher_.rules().may_round_otherwise || MatchFlow(Those({Settled::kNot})).mismatch)) {
    const CommandsReplay replay = runs_.Replay(next_);
    if (!replay.fault().empty()) {
      why_not_replayed = replay.fault();
    } else if (const auto mismatch = MatchData(random, replay.downloads(), Settled::kByReplay);
               !mismatch) {
      for (Download& download : given_)
        download.digest = replay.downloads()[download.position].digest;
    } else if (runs_.ReplayGives(base_, random, ToleranceOfReplays())) {
      return DiffersInData(*mismatch, random, replay.downloads(), "on the base's random inputs, ");
    }
  }
  const Downloads open = Those({Settled::kNot});
  DownloadMatch match = MatchFlow(open);
  NoteUsed(match);
  Settle(open, Settled::kByFlow);
  if (open.empty() || (!match.mismatch && !base_.recording().is_flow_cut)) return std::nullopt;
  const Dataflow& again = runs_.again();
  const bool do_commands_vary =
      reading_.has_open_end || !runs_.randomness().has_steady_launches() ||
      base_.recording().is_flow_cut ||
      MatchDownloads(ByLineage(open), ByLineage(again.downloads()), {}).mismatch;
  if (do_commands_vary && next_.links().Follow(base_.links(), again.links())) {
    Settle(open, Settled::kByLinks);
    return std::nullopt;
  }
  return NotCompared(
      fmt::format("its result varies from run to run, and other commands lead to it now. They "
                  "cannot be tried on the base's data, since {}. A fixed seed may help. {}",
                  why_not_replayed,
                  match.mismatch ? FindDivergence(base_, next_, *match.mismatch).text
                                 : "Its log of commands is cut short"));
}

Downloads ResultComparer::Those(std::initializer_list<Settled> ways) const {
  return Only(base_.downloads(), [&](const Download& download) {
    return std::ranges::count(ways, settled_[download.position]) > 0;
  });
}

void ResultComparer::NoteUsed(const DownloadMatch& match) {
  for (const auto& [step, base_steps] : match.used_steps)
    used_steps_[step].insert(base_steps.begin(), base_steps.end());
}

void ResultComparer::Settle(const Downloads& downloads, Settled way) {
  for (const Download& download : downloads) settled_[download.position] = way;
}

bool ResultComparer::IsSteady(const Download& download) const {
  return runs_.randomness().IsSteady(download.digest) && !download.influences.is_unstable &&
         (!download.influences.is_random || download.box.bytes() >= kLeastTellingBytes) &&
         !IsPastCommonEnd(download);
}

bool ResultComparer::IsPastCommonEnd(const Download& download) const {
  return reading_.has_open_end && download.launches >= std::min(base_.launches(), next_.launches());
}

// A new kernel has no case in the base, by which its acceptance could reach the base's downloads.
bool ResultComparer::IsOfAcceptedKernel(const Mismatch& mismatch) const {
  const auto given = std::ranges::find(next_.downloads(), mismatch.new_step, &Download::step);
  return given != next_.downloads().end() && given->influences.is_accepted &&
         FindDivergence(base_, next_, mismatch).culprit == Divergence::Culprit::kNewKernel;
}

double ResultComparer::ToleranceOfReplays() const {
  return std::max(matcher_.rules().tolerance.stated, widest_tolerance_);
}

std::optional<Mismatch> ResultComparer::MatchData(const Downloads& wanted, const Downloads& given,
                                                  Settled way) {
  DownloadMatch match = matcher_.MatchWithinTolerance(wanted, given);
  if (match.mismatch) return match.mismatch;
  widest_tolerance_ = std::max(widest_tolerance_, match.widest_tolerance);
  NoteUsed(match);
  Settle(wanted, way);
  return std::nullopt;
}

DownloadMatch ResultComparer::MatchFlow(const Downloads& wanted) const {
  return matcher_.Match(ByLineage(wanted), ByLineage(next_.downloads()), {});
}

LaunchFinding ResultComparer::Differs(const Mismatch& mismatch, const std::string& lead) {
  Divergence divergence = FindDivergence(base_, next_, mismatch);
  is_host_fault_ = divergence.culprit == Divergence::Culprit::kHost;
  if (divergence.culprit == Divergence::Culprit::kSameCommands &&
      !matcher_.rules().may_round_otherwise) {
    if (const std::optional<HostDoubt> doubt = FindHostDoubt(runs_, used_steps_))
      divergence.text = "The host differs: " + doubt->text;
  }
  const std::string text = fmt::format("{}{}. {}", lead, Worded(base_, mismatch), divergence.text);
  return mismatch.kind == Mismatch::Kind::kNotKept ? NotCompared(text)
                                                   : LaunchFinding{text, Status::kChanged};
}

// The same, with what would let the downloads pass if that is only rounding.
LaunchFinding ResultComparer::DiffersInData(const Mismatch& mismatch, const Downloads& wanted,
                                            const Downloads& given, const std::string& lead) {
  LaunchFinding finding = Differs(mismatch, lead);
  if (!FindDivergence(base_, next_, mismatch).may_be_rounding) return finding;
  const std::optional<Problem> rounding = matcher_.FindRounding(wanted, given);
  if (!rounding) return finding;
  finding.reason += '.' + AdviceOnOutput(*rounding, Audience::kUserOfRecording);
  // A type is stated for a kernel, so only a tolerance gives the result an entry.
  if (rounding->passing_type.empty()) finding.problem = rounding;
  return finding;
}

}  // namespace clgate
