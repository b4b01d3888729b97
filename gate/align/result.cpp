#include "gate/align/result.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gate/align/commands_replay.hpp"
#include "gate/align/divergence.hpp"
#include "gate/align/download_order.hpp"
#include "gate/align/result_matcher.hpp"
#include "gate/align/unchecked_kernels.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

// A smaller download that depends on random inputs may be the same in two runs by chance.
constexpr uint64_t kLeastTellingBytes = 64;
// About 0.75 as a float, and large as an integer, so that no tolerance takes it for 0.
constexpr uint8_t kUnwrittenByte = 0x3F;

using Downloads = std::vector<Download>;

template <typename Test>
Downloads Only(Downloads downloads, Test test) {
  std::erase_if(downloads, std::not_fn(test));
  return downloads;
}

// Downloads that match if the same commands lead to them, whatever their data.
Downloads ByLineage(Downloads downloads) {
  for (Download& download : downloads) {
    download.digest = fmt::format("{} {} {} {}", download.lineage, download.box.offset,
                                  download.box.bytes(), download.box.end());
    download.content = {};
  }
  return downloads;
}

bool HasOneThread(const flow::Flow& flow) {
  std::set<uint64_t> threads;
  for (size_t i = 0; i < flow.size(); ++i) threads.insert(flow[i].thread);
  threads.erase(0);
  return threads.size() <= 1;
}

size_t CountWrites(const flow::Flow& flow) {
  size_t count = 0;
  for (size_t i = 0; i < flow.size(); ++i)
    count += flow[i].kind == flow::Step::Kind::kFill || flow[i].kind == flow::Step::Kind::kUpload
                 ? 1U
                 : 0U;
  return count;
}

class ResultComparer {
 public:
  ResultComparer(const Recording& base, const Recording& next, const Policy& policy,
                 const StartReplays& start_replays, bool run_alike, UploadOrder order)
      : start_replays_(start_replays),
        first_(OpenFlow(base, base.flows)),
        second_(OpenFlow(base, base.second_flows)),
        own_(OpenFlow(next, next.flows)),
        randomness_(base, first_, second_, own_, order),
        rules_{randomness_, SharedKernels(base, next),
               [&](const UseRecord& use) { return IsAccepted(use, policy); }},
        base_(base, first_, rules_),
        next_(next, own_, rules_),
        reaches_host_(base_.UsesBehind(base_.downloads())),
        matcher_(
            base_, next_, randomness_, start_replays,
            {.tolerance = {ToleranceOfResult(policy)},
             .may_round_otherwise = !run_alike || !std::ranges::includes(base_.configurations(),
                                                                         next_.configurations()),
             .is_by_position = HasOneThread(first_) && HasOneThread(own_) &&
                               AreFetchedAlike(base_.downloads(), next_.downloads())}) {}

  // Whether another order of the random uploads could give another answer.
  bool has_doubtful_order() const { return randomness_.has_doubtful_order(); }

  ResultComparison Run() {
    for (const Download& download : base_.downloads()) result_.bytes += download.box.bytes();
    result_.reaches_host = reaches_host_;
    std::optional<LaunchFinding> failure = Compare(Wanted());
    if (!failure) failure = CheckHostAddresses();
    if (!failure) failure = CheckUnwrittenMemory();
    if (!failure) failure = CheckEditedKernels();
    result_.is_confirmed =
        base_.UsesBehind(failure || base_.recording().is_flow_cut ? Downloads() : by_data_);
    const std::vector<bool> is_doubtful = base_.UsesBehind(by_flow_);
    for (size_t use = 0; use < is_doubtful.size(); ++use)
      result_.is_confirmed[use] = result_.is_confirmed[use] && !is_doubtful[use];
    result_.is_within_launch_tolerance = !matcher_.is_tolerance_widened();
    result_.finding = failure.value_or(Success());
    return std::move(result_);
  }

 private:
  static bool IsAccepted(const UseRecord& use, const Policy& policy) {
    return std::ranges::any_of(use.samples, [&](const LaunchRecord& sample) {
      const CasePolicy own = policy.For(CaseNameOf(use, sample));
      return own.may_be_changed || own.may_be_removed;
    });
  }

  // A kernel's errors reach the result, so that has the widest of their tolerances, unless it has
  // its own.
  double ToleranceOfResult(const Policy& policy) const {
    const double own = policy.For(kProgramResult).tolerance;
    double widest = own;
    if (own != policy.tolerance) return widest;
    for (size_t use = 0; use < reaches_host_.size(); ++use) {
      if (reaches_host_[use])
        widest = std::max(widest, ToleranceOf(base_.recording().uses[use], policy));
    }
    return widest;
  }

  std::set<KernelCode> SharedKernels(const Recording& base, const Recording& next) const {
    std::set<KernelCode> shared;
    std::ranges::set_intersection(KernelsOf(first_, base), KernelsOf(own_, next),
                                  std::inserter(shared, shared.end()));
    return shared;
  }

  // The base's downloads that the new side must give.
  Downloads Wanted() const {
    const auto views = [](const Dataflow& side) {
      return std::ranges::count(side.downloads(), true, &Download::is_view);
    };
    // A program that waits less often sees fewer states of its memory, but still the last.
    const bool waits_less = views(next_) < views(base_);
    std::map<uint64_t, size_t> last_steps;
    for (const Download& download : base_.downloads())
      last_steps[download.box.memory] = download.step;
    std::set<std::string> seen;
    return Only(base_.downloads(), [&](const Download& download) {
      if (randomness_.HasVaryingCount(download.digest) && !seen.insert(download.digest).second)
        return false;
      return !download.influences.is_accepted &&
             !((waits_less || download.is_by_chance) && download.is_view &&
               download.step != last_steps[download.box.memory]);
    });
  }

  bool IsSteady(const Download& download) const {
    return randomness_.IsSteady(download.digest) && !download.influences.is_unstable &&
           (!download.influences.is_random || download.box.bytes() >= kLeastTellingBytes);
  }

  // A new kernel has no case in the base, by which its acceptance could reach the base's downloads.
  bool IsOfAcceptedKernel(const Mismatch& mismatch) const {
    const auto given = std::ranges::find(next_.downloads(), mismatch.new_step, &Download::step);
    return given != next_.downloads().end() && given->influences.is_accepted &&
           FindDivergence(base_, next_, mismatch).culprit == Divergence::Culprit::kNewKernel;
  }

  std::optional<LaunchFinding> Compare(Downloads wanted) {
    const auto is_steady = [&](const Download& download) { return IsSteady(download); };
    // Data that matches needs no other proof, whatever might have made it vary.
    while (const std::optional<Mismatch> first = MatchData(wanted, next_.downloads())) {
      if (IsOfAcceptedKernel(*first)) {
        const uint64_t memory =
            std::ranges::find(wanted, first->base_step, &Download::step)->box.memory;
        accepted_ += std::erase_if(
            wanted, [&](const Download& download) { return download.box.memory == memory; });
        continue;
      }
      const Downloads steady = Only(wanted, is_steady);
      if (const auto mismatch = MatchData(steady, next_.downloads()))
        return DiffersInData(*mismatch, steady, next_.downloads());
      if (std::optional<LaunchFinding> failure =
              CompareVarying(Only(wanted, std::not_fn(is_steady))))
        return failure;
      break;
    }
    for (const Download& download : next_.downloads()) {
      if (download.influences.is_accepted || randomness_.HasVaryingCount(download.digest) ||
          (has_compared_links_ && !IsSteady(download)))
        used_steps_.insert(download.step);
    }
    // The host can see one state of a memory at several waits, of which any may have been matched.
    std::set<std::pair<uint64_t, std::string>> matched_views;
    for (const Download& download : next_.downloads()) {
      if (!download.is_view) continue;
      const std::pair state{download.box.memory, !download.influences.is_random
                                                     ? download.digest
                                                     : std::to_string(download.lineage)};
      if (used_steps_.contains(download.step)) matched_views.insert(state);
      if (matched_views.contains(state)) used_steps_.insert(download.step);
    }
    const std::optional<Mismatch> extra = FindSuperseding(next_.downloads(), used_steps_);
    return extra ? std::optional(Differs(*extra)) : std::nullopt;
  }

  // For downloads that differ from run to run.
  std::optional<LaunchFinding> CompareVarying(Downloads open) {
    std::string why_not_replayed = "its output varies on the same inputs";
    const auto can_be_replayed = [](const Download& download) {
      return download.influences.is_random && !download.influences.is_unstable;
    };
    const Downloads random = Only(open, can_be_replayed);
    if (!random.empty() && (matcher_.rules().may_round_otherwise || MatchFlow(open).mismatch)) {
      const CommandsReplay replay(next_, base_, randomness_, start_replays_);
      const std::optional<Mismatch> mismatch =
          replay.fault().empty() ? MatchData(random, replay.downloads()) : std::nullopt;
      if (!replay.fault().empty()) {
        why_not_replayed = replay.fault();
      } else if (!mismatch) {
        has_replayed_ = true;
        open = Only(open, std::not_fn(can_be_replayed));
      } else if (randomness_.has_steady_launches() && ReplayGives(base_, random)) {
        return DiffersInData(*mismatch, random, replay.downloads(),
                             "on the base's random inputs, ");
      }
    }
    by_flow_ = open;
    DownloadMatch match = MatchFlow(open);
    used_steps_.merge(match.used_steps);
    if (open.empty() || (!match.mismatch && !base_.recording().is_flow_cut)) return std::nullopt;
    const Dataflow again(base_.recording(), second_, rules_);
    has_compared_links_ = !randomness_.has_steady_launches() || base_.recording().is_flow_cut ||
                          !IsSteadyFlow(open, again);
    if (has_compared_links_ && HasSameLinks(again)) return std::nullopt;
    return NotCompared(
        fmt::format("its result varies from run to run, and other commands lead to it now. They "
                    "cannot be tried on the base's data, since {}. A fixed seed may help. {}",
                    why_not_replayed,
                    match.mismatch ? FindDivergence(base_, next_, *match.mismatch).text
                                   : "Its log of commands is cut short"));
  }

  DownloadMatch MatchFlow(const Downloads& wanted) const {
    return matcher_.Match(ByLineage(wanted), ByLineage(next_.downloads()), {});
  }

  // Whether the same commands have led to these downloads in the base's second run.
  bool IsSteadyFlow(const Downloads& wanted, const Dataflow& again) const {
    return second_.size() == 0 ||
           !MatchDownloads(ByLineage(wanted), ByLineage(again.downloads()), {}).mismatch;
  }

  // Whether the new side has each link that both of the base's runs have, and none that both lack.
  bool HasSameLinks(const Dataflow& again) const {
    const auto is_kept = [&](uint64_t link) {
      return !again.links().contains(link) || next_.links().contains(link);
    };
    const auto is_known = [&](uint64_t link) {
      return base_.links().contains(link) || again.links().contains(link);
    };
    return std::ranges::all_of(base_.links(), is_kept) &&
           std::ranges::all_of(next_.links(), is_known);
  }

  // Whether a plain replay of a side's commands gives these downloads of the base, and so is
  // faithful.
  bool ReplayGives(const Dataflow& side, const Downloads& wanted) const {
    const CommandsReplay replay(side, base_, randomness_, start_replays_);
    return replay.fault().empty() &&
           !MatchDownloads(wanted, replay.downloads(),
                           {std::max(matcher_.rules().tolerance.stated, widest_tolerance_)})
                .mismatch;
  }

  std::optional<Mismatch> MatchData(const Downloads& wanted, const Downloads& given) {
    DownloadMatch match = matcher_.MatchWithinTolerance(wanted, given);
    if (match.mismatch) return match.mismatch;
    widest_tolerance_ = std::max(widest_tolerance_, match.widest_tolerance);
    used_steps_.merge(match.used_steps);
    by_data_.insert(by_data_.end(), wanted.begin(), wanted.end());
    return std::nullopt;
  }

  // Addresses tell something only where the base's two runs agree on their order.
  std::optional<LaunchFinding> CheckHostAddresses() {
    const std::optional<Mismatch> crossing = FindCrossing(base_.downloads(), next_.downloads());
    if (!crossing || !HasOneThread(first_) ||
        !AreFetchedAlike(base_.downloads(),
                         Dataflow(base_.recording(), second_, rules_).downloads()))
      return std::nullopt;
    return Differs(*crossing);
  }

  // The recorder zeroes new memory, which could stand in for a clearing that the new side lacks. So
  // where that takes unwritten memory anew, its commands are replayed with other bytes there.
  std::optional<LaunchFinding> CheckUnwrittenMemory() {
    const Downloads wanted =
        Only(by_data_, [](const Download& download) { return !download.influences.is_unstable; });
    if (wanted.empty() ||
        std::ranges::includes(base_.takers_of_unwritten(), next_.takers_of_unwritten()))
      return std::nullopt;
    const CommandsReplay own(next_, base_, randomness_, start_replays_, {kUnwrittenByte});
    std::string fault = own.fault();
    if (fault.empty()) {
      if (!matcher_.MatchWithinTolerance(wanted, own.downloads()).mismatch) return std::nullopt;
      // The base may depend on such memory too, as when it downloads padding.
      const CommandsReplay old(base_, base_, randomness_, start_replays_, {kUnwrittenByte});
      std::set<size_t> steps;
      for (const Download& download : wanted) steps.insert(download.step);
      const auto is_wanted = [&](const Download& download) {
        return steps.contains(download.step);
      };
      const std::optional<Mismatch> mismatch =
          matcher_.MatchWithinTolerance(Only(old.downloads(), is_wanted), own.downloads()).mismatch;
      if (mismatch && ReplayGives(next_, wanted))
        return Differs(*mismatch,
                       "the result now depends on memory that the program has not written. With "
                       "other bytes there, ");
      fault = mismatch ? "the replay does not give the program's own downloads" : old.fault();
    }
    if (fault.empty()) return std::nullopt;
    // Where no replay can be had, only a sign that less is written withholds the pass.
    const bool writes_less = CountWrites(own_) < CountWrites(first_) ||
                             std::ranges::any_of(next_.unwritten(), [&](const auto& place) {
                               return base_.unwritten().contains(place.first) &&
                                      place.second > base_.unwritten().at(place.first);
                             });
    if (!writes_less) return std::nullopt;
    return NotCompared(
        "it now takes memory that it has not written, and no replay can show whether that matters, "
        "since " +
        fault);
  }

  // An edited kernel that no replay can check is covered only by downloads that match as data.
  std::optional<LaunchFinding> CheckEditedKernels() const {
    const auto is_matched = [&](const Download& download) {
      return used_steps_.contains(download.step);
    };
    const auto is_by_flow = [&](const Download& download) {
      return !by_flow_.empty() && !IsSteady(download);
    };
    const std::vector<bool> is_covered = next_.UsesBehind(Only(next_.downloads(), is_matched));
    const std::vector<bool> is_doubtful = next_.UsesBehind(Only(next_.downloads(), is_by_flow));
    const std::vector<std::string> unchecked =
        UncheckedKernels(base_, next_, rules_, is_covered, is_doubtful);
    if (unchecked.empty()) return std::nullopt;
    return NotCompared(
        fmt::format("neither a replay nor a download shows that the new code of {} is right",
                    FirstFew(unchecked)));
  }

  LaunchFinding Differs(const Mismatch& mismatch, const std::string& lead = "") {
    const Divergence divergence = FindDivergence(base_, next_, mismatch);
    result_.is_host_fault = divergence.culprit == Divergence::Culprit::kHost;
    const std::string text =
        fmt::format("{}{}. {}", lead, Worded(base_, mismatch), divergence.text);
    return mismatch.kind == Mismatch::Kind::kNotKept ? NotCompared(text)
                                                     : LaunchFinding{text, Status::kChanged};
  }

  // The same, with what would let the downloads pass if that is only rounding.
  LaunchFinding DiffersInData(const Mismatch& mismatch, const Downloads& wanted,
                              const Downloads& given, const std::string& lead = "") {
    LaunchFinding finding = Differs(mismatch, lead);
    if (!FindDivergence(base_, next_, mismatch).may_be_rounding) return finding;
    const std::optional<Problem> rounding = matcher_.FindRounding(wanted, given);
    if (!rounding) return finding;
    finding.reason += '.' + AdviceOnOutput(*rounding, Audience::kUserOfRecording);
    // A type is stated for a kernel, so only a tolerance gives the result an entry.
    if (rounding->passing_type.empty()) finding.problem = rounding;
    return finding;
  }

  static LaunchFinding NotCompared(const std::string& cause) {
    return {"not compared: " + cause, Status::kUndecided};
  }

  LaunchFinding Success() const {
    std::vector<std::string> parts;
    if (!by_data_.empty()) {
      parts.push_back(fmt::format(
          "{} {} the base's {}{}", Counted(by_data_.size(), "download"),
          by_data_.size() == 1 ? "matches" : "match",
          widest_tolerance_ > 0 ? fmt::format("within {:.2g}", widest_tolerance_)
                                : "to the last bit",
          has_replayed_ ? ", in a replay of its commands on the base's random inputs" : ""));
    }
    if (!by_flow_.empty()) {
      parts.push_back(fmt::format(
          "{} {} from run to run, so {}", Counted(by_flow_.size(), "download"),
          by_flow_.size() == 1 ? "varies" : "vary",
          has_compared_links_
              ? "only which kernel feeds which was compared, since its commands vary too"
              : "the flow of data between the launches was compared"));
    }
    const auto accepted = accepted_ + static_cast<size_t>(std::ranges::count_if(
                                          base_.downloads(), [](const Download& download) {
                                            return download.influences.is_accepted;
                                          }));
    if (accepted > 0)
      parts.push_back(
          fmt::format("{} from an accepted kernel went uncompared", Counted(accepted, "download")));
    if (parts.empty())
      parts.emplace_back("the base downloads nothing, so only its kernels' outputs are compared");
    return {fmt::format("{}", fmt::join(parts, "; ")),
            accepted > 0 ? Status::kAccepted : Status::kSame};
  }

  const StartReplays& start_replays_;
  flow::Flow first_, second_, own_;  // the base's two runs, and the new side's
  Randomness randomness_;
  TraceRules rules_;
  Dataflow base_, next_;
  std::vector<bool> reaches_host_;  // by use of the base
  ResultMatcher matcher_;

  Downloads by_data_, by_flow_;  // of the base, by how they were matched
  std::set<size_t> used_steps_;  // of the new side's downloads
  size_t accepted_ = 0;          // of the base's downloads, for a new kernel's sake
  double widest_tolerance_ = 0;  // that a match has needed
  bool has_replayed_ = false, has_compared_links_ = false;
  ResultComparison result_;
};

}  // namespace

double ToleranceOf(const UseRecord& use, const Policy& policy) {
  return policy.For(CaseNameOf(use, {})).tolerance;
}

ResultComparison CompareResults(const Recording& base, const Recording& next, const Policy& policy,
                                const StartReplays& start_replays, bool run_alike) {
  ResultComparison result{.reaches_host = std::vector<bool>(base.uses.size()),
                          .is_confirmed = std::vector<bool>(base.uses.size())};
  if (!base.flows.empty() && !next.flows.empty()) {
    ResultComparer comparer(base, next, policy, start_replays, run_alike, UploadOrder::kByTime);
    result = comparer.Run();
    if (result.finding.status < Status::kAccepted && comparer.has_doubtful_order()) {
      ResultComparison other =
          ResultComparer(base, next, policy, start_replays, run_alike, UploadOrder::kByPlace).Run();
      if (other.finding.status >= Status::kAccepted) result = std::move(other);
    }
  } else if (base.blobs.folders == next.blobs.folders) {
    result.finding = {"both sides are one recording", Status::kSame};
  } else {
    result.finding = {
        "not compared: clgate 0.1 made one of the recordings, and logged no downloads. Record it "
        "again",
        Status::kUndecided};
  }
  if (result.finding.status < Status::kAccepted && policy.For(kProgramResult).may_be_changed)
    result.finding.status = Status::kAccepted;
  return result;
}

}  // namespace clgate
