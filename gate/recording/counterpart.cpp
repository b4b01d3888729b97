#include "gate/recording/counterpart.hpp"

#include <algorithm>

#include "gate/recording/data.hpp"
#include "gate/verdict/matching.hpp"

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
                           const Recording& data)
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

bool Counterparts::HaveSameOutputs() const {
  if (!base_.obstacle.empty() || !next_.obstacle.empty() || !LostOutput().empty()) return false;
  for (size_t i = 0; i < next_.memories.size(); ++i) {
    const MemoryRecord* const old = BaseMemoryOf(i);
    const MemoryRecord& own = next_.memories[i];
    if (old != nullptr && (old->is_written() || own.is_written()) && !EndsAlike(*old, own, data_))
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

LaunchRecord Counterparts::OnBaseData(bool is_unordered) const {
  LaunchRecord launch = next_;
  launch.ignores_order = base_.ignores_order;
  launch.check_fault = base_.check_fault;
  const bool has_chance = base_.shape_varies ||
                          std::ranges::any_of(base_.memories, &MemoryRecord::data_varies) ||
                          std::ranges::any_of(base_.arguments, &ArgumentRecord::varies);
  // Its inputs may then be laid out in another way, and it is right all the same.
  if (!has_chance && HaveSameOutputs()) return launch;

  bool follows_other_data = false;
  for (size_t i = 0; i < launch.memories.size(); ++i) {
    MemoryRecord& own = launch.memories[i];
    const MemoryRecord* const old = BaseMemoryOf(i);
    own.is_checked = false;
    if (old == nullptr) continue;
    follows_other_data |= old->before != own.before && (!old->data_varies || is_unordered);
    const MemoryRecord recorded = std::exchange(own, *old);
    own.name = recorded.name;
    own.place = recorded.place;
    own.is_checked |= recorded.before != recorded.after;
  }
  // The host may have worked out values and sizes from that data.
  TakeArguments(launch, follows_other_data);
  if (base_.shape_varies || (follows_other_data && base_.program.id == next_.program.id)) {
    launch.global = base_.global;
    launch.local = base_.local;
    launch.offset = base_.offset;
  }
  return launch;
}

}  // namespace clgate
