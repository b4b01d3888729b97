#include "gate/align/counterpart.hpp"

#include <algorithm>
#include <utility>

#include "gate/model/matching.hpp"

namespace clgate {
namespace {

bool HasNames(const LaunchRecord& launch) {
  return !launch.arguments.empty() && !launch.arguments.front().name.empty();
}

bool HaveSameForm(const MemoryRecord& base, const MemoryRecord& next) {
  return base.bytes == next.bytes && base.image == next.image && base.format == next.format;
}

// Of a struct only the words that vary, since its padding may hold anything.
std::string WithVaryingPart(std::string own, const ArgumentRecord& old) {
  constexpr size_t kWordDigits = 8;
  if (!old.type.empty() || old.second_value.size() != own.size()) return old.value;
  for (size_t at = 0; at < own.size(); at += kWordDigits) {
    const std::string word = old.value.substr(at, kWordDigits);
    if (word != old.second_value.substr(at, kWordDigits)) own.replace(at, word.size(), word);
  }
  return own;
}

}  // namespace

Counterparts::Counterparts(const LaunchRecord& base, const LaunchRecord& next,
                           const DataComparer& data)
    : base_(base), next_(next), data_(data) {
  // A position is as good as a name while the lists are equally long.
  const bool trusts_names =
      (HasNames(base) && HasNames(next)) || base.arguments.size() == next.arguments.size();
  using Memory = const MemoryRecord&;
  base_memories_ = Match(
      base.memories, next.memories,
      [&](Memory a, Memory b) {
        return trusts_names && a.name == b.name && (HaveSameForm(a, b) || a.size_varies) &&
               (HasNames(base) || a.is_written() == b.is_written());
      },
      [](Memory a, Memory b) {
        return HaveSameForm(a, b) && a.before == b.before && a.after == b.after;
      },
      [](Memory a, Memory b) {
        return HaveSameForm(a, b) && a.before == b.before && !a.before.empty();
      },
      [](Memory a, Memory b) { return HaveSameForm(a, b) && a.is_written() == b.is_written(); },
      HaveSameForm);
}

const MemoryRecord* Counterparts::BaseMemoryOf(size_t memory) const {
  const std::optional<size_t> place = base_memories_.at(memory);
  return place ? &base_.memories[*place] : nullptr;
}

const ArgumentRecord* Counterparts::BaseArgumentOf(size_t argument) const {
  const ArgumentRecord& own = next_.arguments[argument];
  auto found = own.name.empty()
                   ? base_.arguments.end()
                   : std::ranges::find(base_.arguments, own.name, &ArgumentRecord::name);
  if (found == base_.arguments.end() && base_.arguments.size() == next_.arguments.size())
    found = base_.arguments.begin() + static_cast<ptrdiff_t>(argument);
  const bool is_alike = found != base_.arguments.end() && found->kind == own.kind &&
                        found->value.size() == own.value.size();
  return is_alike ? &*found : nullptr;
}

bool Counterparts::HaveSameInputs() const {
  for (size_t i = 0; i < next_.memories.size(); ++i) {
    const MemoryRecord* const old = BaseMemoryOf(i);
    if (old != nullptr && old->before != next_.memories[i].before) return false;
  }
  return true;
}

bool Counterparts::HaveSameValues() const {
  for (size_t i = 0; i < next_.arguments.size(); ++i) {
    const ArgumentRecord* const old = BaseArgumentOf(i);
    if (old != nullptr && !old->varies && old->value != next_.arguments[i].value) return false;
  }
  return true;
}

bool Counterparts::HaveSameShape() const {
  return base_.global == next_.global && base_.local == next_.local && base_.offset == next_.offset;
}

bool Counterparts::HaveSameOutputs() const {
  if (!base_.not_replayable_reason.empty() || !next_.not_replayable_reason.empty()) return false;
  for (size_t i = 0; i < base_.memories.size(); ++i) {
    const MemoryRecord& old = base_.memories[i];
    const auto place = std::ranges::find(base_memories_, std::optional(i));
    if (place == base_memories_.end()) {
      if (old.is_written()) return false;
      continue;
    }
    const MemoryRecord& own = next_.memories[static_cast<size_t>(place - base_memories_.begin())];
    // One that is checked and not written has held the answer already.
    if ((old.is_written() || own.is_written() || old.is_checked) && !data_.EndsAlike(old, own))
      return false;
  }
  return true;
}

std::string Counterparts::LostOutput() const {
  for (size_t i = 0; i < base_.memories.size(); ++i) {
    if (base_.memories[i].is_written() && std::ranges::count(base_memories_, std::optional(i)) == 0)
      return base_.memories[i].name;
  }
  return "";
}

// A value that is the same in every run stays the new side's own: changing it may be the very edit
// that is being judged.
void Counterparts::TakeArguments(LaunchRecord& launch, bool takes_all) const {
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    ArgumentRecord& own = launch.arguments[i];
    const ArgumentRecord* const old = BaseArgumentOf(i);
    if (own.kind != ArgumentKind::kMemory) {
      if (old != nullptr && (old->varies || takes_all) && own.kind == ArgumentKind::kValue)
        own.value = takes_all ? old->value : WithVaryingPart(own.value, *old);
    } else if (old != nullptr && old->varies && base_memories_.at(own.memory) == old->memory) {
      std::tie(own.offset, own.size) = std::pair{old->offset, old->size};
    } else if (const uint64_t bytes = launch.memories.at(own.memory).bytes;
               bytes != next_.memories[own.memory].bytes) {
      std::tie(own.offset, own.size) = std::pair{0, bytes};
    }
  }
}

LaunchRecord Counterparts::OnBaseData(bool takes_base_call) const {
  LaunchRecord launch = next_;
  launch.ignores_order = base_.ignores_order;
  launch.check_fault = base_.check_fault;
  for (size_t i = 0; i < launch.memories.size(); ++i) {
    MemoryRecord& own = launch.memories[i];
    const MemoryRecord* const old = BaseMemoryOf(i);
    own.is_checked = false;
    if (old == nullptr) continue;
    const MemoryRecord recorded = std::exchange(own, *old);
    own.name = recorded.name;
    own.place = recorded.place;
    own.is_checked |= recorded.before != recorded.after;
  }
  TakeArguments(launch, takes_base_call);
  for (LaunchRecord& earlier : launch.setup) {
    const auto old = std::ranges::find(base_.setup, earlier.kernel, &LaunchRecord::kernel);
    if (std::ranges::count(base_.setup, earlier.kernel, &LaunchRecord::kernel) == 1)
      earlier = Counterparts(*old, earlier, data_).OnBaseData(/*takes_base_call=*/false);
  }
  if (base_.shape_varies || takes_base_call) {
    launch.global = base_.global;
    launch.local = base_.local;
    launch.offset = base_.offset;
  }
  return launch;
}

}  // namespace clgate
