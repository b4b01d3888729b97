#include "gate/recording/alignment.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gate/recording/counterpart.hpp"
#include "gate/recording/data.hpp"
#include "gate/recording/thinning.hpp"
#include "gate/recording/use_pairs.hpp"
#include "gate/verdict/matching.hpp"
#include "protocol/case_facts.hpp"

namespace clgate {
namespace {

constexpr const char* kByTheTotal = "its time is judged by the total";

// A check has one tolerance, and integers must stay exact.
void ApplyTolerance(double tolerance, Recording& recording) {
  for (UseRecord& use : recording.uses) {
    for (LaunchRecord& sample : use.samples) {
      const auto is_exact = [](const MemoryRecord& memory) {
        return memory.is_checked && !IsFloating(memory.type);
      };
      if (std::ranges::none_of(sample.memories, is_exact)) sample.tolerance = tolerance;
    }
  }
}

class Aligner {
 public:
  Aligner(const Recording& base, const Recording& next, const Policy& policy)
      : base_(base), policy_(policy), result_{base, next} {
    std::ranges::copy(base.folders, std::back_inserter(result_.next.folders));
    pairs_ = PairUses(base, next, data());
  }

  Alignment Run() {
    for (const UsePairs::Pair& pair : pairs_.pairs) AlignUses(pair);
    for (const size_t gone : pairs_.gone) Thin(result_.base.uses[gone]);
    for (const size_t added : pairs_.added) Thin(result_.next.uses[added]);
    NameAddedCases();
    NoteLoneCases();
    for (const UsePairs::LostResult& lost : pairs_.lost) HoldHeirToBase(lost);
    for (Recording* side : {&result_.base, &result_.next}) ApplyTolerance(policy_.tolerance, *side);
    return std::move(result_);
  }

 private:
  const Recording& data() const { return result_.next; }

  void AlignUses(const UsePairs::Pair& pair) {
    UseRecord& old = result_.base.uses[pair.base];
    UseRecord& own = result_.next.uses[pair.next];
    own.number = old.number;
    if (old.samples.empty() || own.samples.empty()) {
      if (!old.samples.empty())
        Note(old, old.samples[0], {"none of its launches was captured now", Status::kMissing});
      old.samples.resize(std::min<size_t>(old.samples.size(), 1));
      own.samples.clear();
      return;
    }
    if (old.launches == own.launches || old.launches_vary) return AlignSamples(old, own, pair);
    // The program launches it another number of times, so only the first launches go together.
    Thin(old);
    Thin(own);
    own.samples[0] = Replayable(old, old.samples[0], own.samples[0], pair);
    for (size_t i = 1; i < own.samples.size(); ++i) own.samples[i].is_only_new = true;
  }

  void AlignSamples(UseRecord& old, UseRecord& own, const UsePairs::Pair& pair) {
    using Sample = const LaunchRecord&;
    const std::vector<std::optional<size_t>> places = Match(
        own.samples, old.samples,
        [&](Sample next, Sample base) {
          return old.is_unordered && Counterparts(base, next, data()).HaveSameOutputs();
        },
        [](Sample next, Sample base) { return next.ordinal == base.ordinal; });
    std::vector<LaunchRecord> counterparts;
    for (size_t i = places.size(); i-- > 0;) {
      if (!places[i] && i > 0) {
        Drop(old, i);
      } else {
        counterparts.insert(counterparts.begin(), own.samples[places[i].value_or(0)]);
      }
    }
    // One case is enough to show an output that differs.
    std::optional<size_t> first_wrong;
    own.samples.clear();
    own.launches = old.launches;
    for (size_t i = 0; i < counterparts.size(); ++i) {
      const Counterparts launches(old.samples[i], counterparts[i], data());
      if (!first_wrong && launches.HaveSameInputs() && !launches.HaveSameOutputs()) first_wrong = i;
      own.samples.push_back(Replayable(old, old.samples[i], counterparts[i], pair));
      own.samples[i].weight = old.samples[i].weight;
    }
    ThinTogether(old, own, first_wrong);
  }

  LaunchRecord Replayable(const UseRecord& use, const LaunchRecord& old, LaunchRecord own,
                          const UsePairs::Pair& pair) {
    own.ordinal = old.ordinal;
    if (!old.obstacle.empty()) {
      own.obstacle = old.obstacle;  // or the totals would sum different kernels
      return own;
    }
    if (own.obstacle.starts_with(kWrongResult)) {
      Note(use, old, {own.obstacle, Status::kBroken});
    } else if (!own.obstacle.empty()) {
      Note(use, old, {"it cannot be replayed now: " + own.obstacle, Status::kMissing});
    } else if (MayBeChanged(use, old) || MayBeChanged(use, use.samples[0])) {
      Note(use, old,
           {"its output is not held to the base's, since it is accepted as changed",
            Status::kAccepted});
    } else if (pair.is_confirmed_later) {
      Note(use, old, {"its output is laid out in another way, and a later kernel's confirms it"});
    } else if (const Counterparts launches(old, own, data()); launches.LostOutput().empty()) {
      return launches.OnBaseData(use.is_unordered);
    } else {
      Note(use, old,
           {fmt::format("the base writes the buffer '{}', and it has none of that size",
                        launches.LostOutput()),
            Status::kChanged});
    }
    return own;
  }

  bool MayBeChanged(const UseRecord& use, const LaunchRecord& sample) const {
    return policy_.For(CaseNameOf(use, sample)).may_be_changed;
  }

  void Note(const UseRecord& use, const LaunchRecord& sample, Finding finding) {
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
        if (!other->contains(name)) result_.findings.try_emplace(name, Finding{kByTheTotal});
      }
    }
  }

  void HoldHeirToBase(const UsePairs::LostResult& lost) {
    const UseRecord& old = result_.base.uses[lost.base];
    if (!lost.heir) {
      if (!old.samples[0].obstacle.empty()) return;
      return Note(
          old, old.samples[0],
          {fmt::format("{}; warning: nothing shows that the program still computes its '{}'",
                       kByTheTotal, lost.memory->name)});
    }
    UseRecord& own = result_.next.uses[lost.heir->first];
    LaunchRecord& first = own.samples[0];
    if (MayBeChanged(own, first) || !first.obstacle.empty()) return;
    MemoryRecord& output = first.memories[lost.heir->second];
    output.after = lost.memory->after;
    output.type = lost.memory->type;
    first.check_fault.clear();
    Note(own, first, {fmt::format("it is held to what {} left in the base", old.kernel)});
  }

  const Recording& base_;
  const Policy& policy_;
  Alignment result_;
  UsePairs pairs_;
};

}  // namespace

Alignment Align(const Recording& base, const Recording& next, const Policy& policy) {
  return Aligner(base, next, policy).Run();
}

}  // namespace clgate
