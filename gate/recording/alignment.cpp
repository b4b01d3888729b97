#include "gate/recording/alignment.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gate/recording/counterpart.hpp"
#include "gate/recording/rebase.hpp"
#include "gate/recording/sample_pairs.hpp"
#include "gate/recording/thinning.hpp"
#include "gate/recording/workload_text.hpp"

namespace clgate {
namespace {

constexpr const char* kByTheTotal = "its time is judged by the total";

// A check has one tolerance, and integers must stay exact.
void ApplyTolerance(double tolerance, Recording& recording) {
  const auto is_exact = [](const MemoryRecord& memory) {
    return memory.is_checked && !IsFloating(memory.type);
  };
  for (UseRecord& use : recording.uses) {
    for (LaunchRecord& sample : use.samples)
      sample.tolerance = std::ranges::none_of(sample.memories, is_exact) ? tolerance : 0;
  }
}

void PutIn(UseRecord& use, LaunchRecord sample) {
  sample.weight = 0;
  const auto is_it = [&](const LaunchRecord& other) {
    return other.ordinal == sample.ordinal && !other.is_only_new;
  };
  if (std::ranges::none_of(use.samples, is_it)) use.samples.push_back(std::move(sample));
}

// No replay can then show the edit.
bool DifferInUnkeptLaunches(const UseRecord& base, const UseRecord& next) {
  return base.calls != 0 && next.calls != 0 && base.calls != next.calls &&
         base.launches == next.launches &&
         std::ranges::equal(base.samples, next.samples, IsSameCall);
}

class Aligner {
 public:
  Aligner(const Recording& base, const Recording& next, const Policy& policy,
          const StartReplays& start_replays, bool run_alike)
      : base_(base),
        next_(next),
        policy_(policy),
        start_replays_(start_replays),
        run_alike_(run_alike),
        result_{base, next} {
    result_.new_data = std::make_shared<TemporaryFolder>();
    std::ranges::copy(base.blobs.folders, std::back_inserter(result_.next.blobs.folders));
    result_.next.blobs.folders.push_back(result_.new_data->path());
    result_.next.blobs.stored_paths.insert(base.blobs.stored_paths.begin(),
                                           base.blobs.stored_paths.end());
    for (Recording* side : {&result_.base, &result_.next}) ApplyTolerance(policy.tolerance, *side);
  }

  Alignment Run() {
    result_.result = CompareResults(base_, result_.next, policy_.tolerance);
    uses_with_replayed_inputs_ = Rebase(result_.next, base_, PairUses(base_, result_.next, data_),
                                        data_, start_replays_, result_.new_data->path());
    pairs_ = PairUses(base_, result_.next, data_);
    for (const UsePairs::Pair& pair : pairs_.pairs) AlignUses(pair);
    KeepWrongSamples();
    for (const size_t gone : pairs_.gone) Thin(result_.base.uses[gone]);
    for (const size_t added : pairs_.added) Thin(result_.next.uses[added]);
    NameAddedCases();
    NoteLoneCases();
    for (const UsePairs::LostResult& lost : pairs_.lost) AccountFor(lost);
    return std::move(result_);
  }

 private:
  // The samples of two uses that go together, one by one.
  struct PairedSamples {
    UsePairs::Pair pair;
    UseRecord base, next;
  };

  void AlignUses(const UsePairs::Pair& pair) {
    UseRecord& old = result_.base.uses[pair.base];
    UseRecord& own = result_.next.uses[pair.next];
    own.number = old.number;
    if (old.samples.empty() || own.samples.empty()) {
      if (!old.samples.empty())
        Note(old, old.samples[0], {FirstOf(own).not_replayable_reason, Status::kMissing});
      own.samples.clear();
      return;
    }
    const bool has_unseen_edit =
        DifferInUnkeptLaunches(base_.uses[pair.base], next_.uses[pair.next]);
    const std::vector<std::optional<size_t>> places = PairSamples(old, own, data_);
    PairedSamples paired{pair, {}, own};
    paired.next.samples.clear();
    bool is_wrong = false;
    bool needs_replay = false;
    for (size_t i = 0; i < places.size(); ++i) {
      const std::optional<size_t> place = places[i];
      if (!place) continue;
      const Holding holding = HeldToBase(pair, old.samples[i], own.samples[*place]);
      paired.next.samples.push_back(holding.launch);
      is_wrong |= holding.is_known_wrong;
      needs_replay |= i > 0 && holding.is_unconfirmed;
    }
    has_wrong_kernel_ |= is_wrong;
    if (has_unseen_edit && !MayBeChanged(old, old.samples[0])) {
      Note(old, old.samples[0],
           {"launches that were not kept have other sizes or values than in the base",
            Status::kChanged});
    }
    paired.base = old;
    for (size_t i = places.size(); i-- > 0;) {
      if (!places[i]) Drop(paired.base, i);
    }
    if (needs_replay) unconfirmed_.push_back(paired);
    Weigh(old, own, std::move(paired));
  }

  static void Weigh(UseRecord& old, UseRecord& own, PairedSamples paired) {
    if (IsLaunchedAsOften(old, own)) {
      old = std::move(paired.base);
      own.samples = std::move(paired.next.samples);
      own.launches = old.launches;
      for (size_t i = 0; i < old.samples.size(); ++i) own.samples[i].weight = old.samples[i].weight;
      return ThinTogether(old, own);
    }
    // Each side then has samples of its own, and only the first go together.
    Thin(old);
    Thin(own);
    paired.next.samples[0].weight = own.samples[0].weight;
    own.samples[0] = paired.next.samples[0];
    for (size_t i = 1; i < own.samples.size(); ++i) own.samples[i].is_only_new = true;
  }

  struct Holding {
    LaunchRecord launch;
    bool is_unconfirmed = false;  // by what it left in the program
    bool is_known_wrong = false;
  };

  Holding HeldToBase(const UsePairs::Pair& pair, LaunchRecord& old, LaunchRecord own) {
    const UseRecord& use = result_.base.uses[pair.base];
    own.ordinal = old.ordinal;
    if (!old.not_replayable_reason.empty())
      own.not_replayable_reason =
          old.not_replayable_reason;  // or the totals would sum different kernels
    const Counterparts launches(old, own, data_);
    if (const std::optional<LaunchFinding> finding = WhyNotHeld(pair, old, own, launches)) {
      Note(use, old, *finding);
      return {own};
    }
    // Its inputs may then be laid out in another way, and it is right all the same.
    const bool has_replayed_inputs = uses_with_replayed_inputs_.contains(pair.next);
    const bool is_confirmed =
        launches.HaveSameOutputs() && (has_replayed_inputs || !HasChance(old));
    const bool keeps_own = is_confirmed || (has_replayed_inputs && old.ordinal > 0);
    Holding holding{keeps_own ? own : launches.OnBaseData(has_wrong_kernel_), !keeps_own};
    const bool may_vary = old.uses_atomics || !old.check_fault.empty();
    if (may_vary && run_alike_ && ReplayKey(launches.OnBaseData(false)) == ReplayKey(old)) {
      Note(use, old, {"", Status::kSkipped, /*is_identical=*/true});
      old.check_fault.clear();
      for (MemoryRecord& memory : old.memories) memory.is_checked = false;
      holding = {old};
      holding.launch.replayed_ns = own.replayed_ns;
    }
    holding.is_known_wrong = holding.is_unconfirmed && !may_vary && !old.ignores_order &&
                             launches.HaveSameInputs() && launches.HaveSameValues() &&
                             !HasChance(old);
    return holding;
  }

  std::optional<LaunchFinding> WhyNotHeld(const UsePairs::Pair& pair, const LaunchRecord& old,
                                          const LaunchRecord& own,
                                          const Counterparts& launches) const {
    const UseRecord& use = result_.base.uses[pair.base];
    if (own.is_replay_wrong)
      return {{own.not_replayable_reason, Status::kBroken, false, {{Problem::Kind::kWrongOutput}}}};
    if (!own.not_replayable_reason.empty())
      return {{"it cannot be replayed now: " + own.not_replayable_reason, Status::kMissing}};
    if (MayBeChanged(use, old) || MayBeChanged(use, use.samples[0]))
      return {{"its output is not held to the base's, since it is accepted as changed",
               Status::kAccepted}};
    if (pair.is_confirmed_later)
      return {{"its output is laid out in another way, and a later kernel's confirms it"}};
    if (launches.LostOutput().empty()) return std::nullopt;
    return {{fmt::format("the base writes the buffer '{}', and it has none of that size",
                         launches.LostOutput()),
             Status::kChanged}};
  }

  // Most samples get no case, so each is checked once here. The first that fails gets one.
  void KeepWrongSamples() {
    if (unconfirmed_.empty()) return;
    Recording all{result_.next.blobs};
    for (const PairedSamples& paired : unconfirmed_) all.uses.push_back(paired.next);
    const std::unique_ptr<Replays> replays = start_replays_(all);
    for (const auto& [pair, base, next] : unconfirmed_) {
      for (size_t i = 0; i < next.samples.size(); ++i) {
        if (!next.samples[i].not_replayable_reason.empty() ||
            replays->IsRight(CaseNameOf(next, next.samples[i])))
          continue;
        PutIn(result_.base.uses[pair.base], base.samples[i]);
        PutIn(result_.next.uses[pair.next], next.samples[i]);
        break;
      }
    }
  }

  bool MayBeChanged(const UseRecord& use, const LaunchRecord& sample) const {
    return policy_.For(CaseNameOf(use, sample)).may_be_changed;
  }

  void Note(const UseRecord& use, const LaunchRecord& sample, LaunchFinding finding) {
    result_.findings[CaseNameOf(use, sample)] = std::move(finding);
  }

  void NameAddedCases() {
    std::map<std::string, uint64_t> last_numbers;
    for (const UseRecord& use : base_.uses)
      last_numbers[use.kernel] = std::max(last_numbers[use.kernel], use.number);
    for (const size_t added : pairs_.added) {
      UseRecord& use = result_.next.uses[added];
      use.number = ++last_numbers[use.kernel];
    }
  }

  void NoteLoneCases() {
    const std::map<std::string, double> before = result_.base.Weights();
    const std::map<std::string, double> after = result_.next.Weights();
    std::erase_if(result_.findings,
                  [&](const auto& entry) { return !before.contains(entry.first); });
    for (const auto& [one, other] : {std::pair{&before, &after}, {&after, &before}}) {
      for (const auto& [name, weight] : *one) {
        if (!other->contains(name)) result_.findings.try_emplace(name, LaunchFinding{kByTheTotal});
      }
    }
  }

  // A kernel that is gone needs a replacement that leaves its result, the same result of the whole
  // program, or an acceptance.
  void AccountFor(const UsePairs::LostResult& lost) {
    const UseRecord& old = result_.base.uses[lost.base];
    const LaunchRecord& gone = old.samples[0];
    if (!lost.replacement && result_.result == Result::kSame) return;
    if (MayBeChanged(old, gone) || policy_.For(CaseNameOf(old, gone)).may_be_removed)
      return Note(old, gone, {"that it is gone is accepted", Status::kAccepted});
    if (!lost.replacement) {
      return Note(
          old, gone,
          {fmt::format("it is gone, and nothing shows that the program still computes its '{}'",
                       lost.memory->name),
           Status::kChanged});
    }
    UseRecord& own = result_.next.uses[lost.replacement->first];
    LaunchRecord& first = own.samples[0];
    if (MayBeChanged(own, first))
      return Note(own, first, {"it is accepted as changed", Status::kAccepted});
    MemoryRecord& output = first.memories[lost.replacement->second];
    output.after = lost.memory->after;
    output.type = lost.memory->type;
    first.check_fault.clear();
    Note(own, first, {fmt::format("it is held to what {} left in the base", old.kernel)});
  }

  const Recording& base_;
  const Recording& next_;
  const Policy& policy_;
  const StartReplays& start_replays_;
  bool run_alike_;
  Alignment result_;
  DataComparer data_{result_.next, policy_.tolerance};
  UsePairs pairs_;
  std::set<size_t> uses_with_replayed_inputs_;
  std::vector<PairedSamples> unconfirmed_;
  bool has_wrong_kernel_ = false;  // so far, in the order of the base's launches
};

}  // namespace

Alignment Align(const Recording& base, const Recording& next, const Policy& policy,
                const StartReplays& start_replays, bool run_alike) {
  return Aligner(base, next, policy, start_replays, run_alike).Run();
}

}  // namespace clgate
