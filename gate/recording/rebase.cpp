#include "gate/recording/rebase.hpp"

#include <algorithm>

#include "gate/model/matching.hpp"
#include "gate/recording/counterpart.hpp"

namespace clgate {
namespace {

class Rebaser {
 public:
  Rebaser(Recording& next, const Recording& base, const UsePairs& pairs, const DataComparer& data,
          const StartReplays& start_replays, const std::filesystem::path& folder)
      : next_(next),
        base_(base),
        pairs_(pairs),
        data_(data),
        start_replays_(start_replays),
        folder_(folder) {
    std::set<std::string> seen;
    for (const size_t gone : pairs.gone) {
      const LaunchRecord& launch = FirstOf(base.uses[gone]);
      for (const MemoryRecord& memory : launch.memories) {
        if (memory.data_varies && seen.insert(memory.before).second)
          loose_inputs_.push_back(memory);
        seen.insert(memory.after);
      }
      for (const ArgumentRecord& argument : launch.arguments) {
        if (argument.varies && !argument.name.empty())
          loose_values_[argument.name] = argument.value;
      }
    }
  }

  std::set<size_t> Run() {
    for (size_t use = 0; use < next_.uses.size(); ++use) {
      if (!FirstOf(next_.uses[use]).not_replayable_reason.empty()) continue;
      LaunchRecord& own = next_.uses[use].samples.front();
      const auto pair = std::ranges::find(pairs_.pairs, use, &UsePairs::Pair::next);
      if (pair == pairs_.pairs.end()) {
        RebaseAdded(use, own);
      } else {
        RebasePaired(use, FirstOf(base_.uses[pair->base]), own);
      }
    }
    return std::move(uses_with_replayed_inputs_);
  }

 private:
  bool TakesReplayedOutput(const LaunchRecord& own) const {
    return std::ranges::any_of(own.memories, [&](const MemoryRecord& memory) {
      return replaced_.contains(memory.before);
    });
  }

  void RebasePaired(size_t use, const LaunchRecord& old, LaunchRecord& own) {
    const Counterparts launches(old, own, data_);
    const bool is_retuned = !launches.HaveSameShape() || !launches.LostOutput().empty();
    if (!old.not_replayable_reason.empty() ||
        !(TakesReplayedOutput(own) || (HasChance(old) && !old.shape_varies && is_retuned)))
      return;
    const std::vector<MemoryRecord> recorded = own.memories;
    if (!Replay(use, launches.OnBaseData(/*follows_wrong_kernel=*/false))) return;
    // Otherwise the next kernel can have the base's own data.
    if (Counterparts(old, own, data_).HaveSameOutputs()) return;
    PassOn(recorded, own);
  }

  void RebaseAdded(size_t use, LaunchRecord& own) {
    std::vector<MemoryRecord> wanting;
    for (const MemoryRecord& memory : own.memories) {
      if (!memory.before.empty() && !replaced_.contains(memory.before) && !IsOfBase(memory.before))
        wanting.push_back(memory);
    }
    using Memory = const MemoryRecord&;
    const std::vector<std::optional<size_t>> places = Match(
        loose_inputs_, wanting,
        [](Memory a, Memory b) { return a.bytes == b.bytes && a.name == b.name; },
        [](Memory a, Memory b) { return a.bytes == b.bytes; });
    for (size_t i = 0; i < wanting.size(); ++i) {
      if (const std::optional<size_t> place = places[i]) {
        replaced_[wanting[i].before] = loose_inputs_[*place].before;
        loose_inputs_[*place].bytes = 0;  // taken
      }
    }
    LaunchRecord launch = own;
    for (ArgumentRecord& argument : launch.arguments) {
      const auto found = loose_values_.find(argument.name);
      if (found != loose_values_.end() && found->second.size() == argument.value.size())
        argument.value = found->second;
    }
    const std::vector<MemoryRecord> recorded = own.memories;
    if ((TakesReplayedOutput(own) || launch.arguments != own.arguments) && Replay(use, launch))
      PassOn(recorded, own);
  }

  bool IsOfBase(const std::string& data) const {
    return std::ranges::any_of(base_.uses, [&](const UseRecord& use) {
      return std::ranges::any_of(FirstOf(use).memories, [&](const MemoryRecord& memory) {
        return memory.before == data || memory.after == data;
      });
    });
  }

  // Makes `launch` the use's first, with what it leaves.
  bool Replay(size_t use, LaunchRecord launch) {
    LaunchRecord& own = next_.uses[use].samples.front();
    std::vector<std::string> names;
    for (size_t i = 0; i < own.memories.size(); ++i) {
      MemoryRecord& memory = launch.memories[i];
      if (const auto found = replaced_.find(own.memories[i].before); found != replaced_.end()) {
        memory = own.memories[i];
        memory.before = found->second;
        uses_with_replayed_inputs_.insert(use);
      }
      memory.starts_poisoned = memory.is_checked = false;
      names.push_back(memory.name);
    }
    const Recording single{next_.blobs, {{.kernel = next_.uses[use].kernel, .samples = {launch}}}};
    const auto contents = start_replays_(single)->Outputs(next_.uses[use].kernel, names);
    if (!contents) return false;
    for (size_t i = 0; i < names.size(); ++i) {
      MemoryRecord& memory = launch.memories[i];
      const MemoryRecord unchanged{.bytes = memory.bytes, .after = memory.before};
      memory.after = AddData((*contents)[i], folder_);
      memory.is_checked = !data_.EndsAlike(unchanged, memory);
      if (!memory.is_checked) memory.after = memory.before;
    }
    own = std::move(launch);
    return true;
  }

  void PassOn(const std::vector<MemoryRecord>& recorded, const LaunchRecord& replayed) {
    for (size_t i = 0; i < recorded.size(); ++i) {
      const MemoryRecord& memory = recorded[i];
      if (memory.before != memory.after && !memory.after.empty() &&
          memory.bytes == replayed.memories[i].bytes)
        replaced_[memory.after] = replayed.memories[i].after;
    }
  }

  Recording& next_;
  const Recording& base_;
  const UsePairs& pairs_;
  const DataComparer& data_;
  const StartReplays& start_replays_;
  const std::filesystem::path& folder_;
  std::vector<MemoryRecord> loose_inputs_;           // the random ones of the kernels that are gone
  std::map<std::string, std::string> loose_values_;  // the same, by parameter
  std::map<std::string, std::string> replaced_;      // by data that the new program had
  std::set<size_t> uses_with_replayed_inputs_;
};

}  // namespace

std::set<size_t> Rebase(Recording& next, const Recording& base, const UsePairs& pairs,
                        const DataComparer& data, const StartReplays& start_replays,
                        const std::filesystem::path& folder) {
  return Rebaser(next, base, pairs, data, start_replays, folder).Run();
}

}  // namespace clgate
