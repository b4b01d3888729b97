#include "gate/recording/use_pairs.hpp"

#include <algorithm>
#include <set>

#include "gate/model/matching.hpp"
#include "gate/recording/counterpart.hpp"

namespace clgate {
namespace {

std::vector<const MemoryRecord*> OutputsOf(const UseRecord& use) {
  std::vector<const MemoryRecord*> outputs;
  for (const LaunchRecord& sample : use.samples) {
    for (const MemoryRecord& memory : sample.memories) {
      if (memory.before != memory.after) outputs.push_back(&memory);
    }
  }
  return outputs;
}

bool Takes(const UseRecord& use, const MemoryRecord& output) {
  return std::ranges::any_of(FirstOf(use).memories, [&](const MemoryRecord& input) {
    return input.before == output.after && input.bytes == output.bytes;
  });
}

// Whether the second takes as input what the first's first launch has left.
bool Feeds(const UseRecord& earlier, const UseRecord& later) {
  return std::ranges::any_of(FirstOf(earlier).memories, [&](const MemoryRecord& output) {
    return output.before != output.after && Takes(later, output);
  });
}

std::multiset<uint64_t> SizesOf(const UseRecord& use) {
  std::multiset<uint64_t> sizes;
  for (const MemoryRecord& memory : FirstOf(use).memories) sizes.insert(memory.bytes);
  return sizes;
}

// It goes by what the launches took and left.
class Pairer {
 public:
  Pairer(const Recording& base, const Recording& next, const DataComparer& data)
      : base_(base.uses), next_(next.uses), data_(data) {}

  UsePairs Run() {
    PairByKernel();
    SeparateReshaped();
    ConfirmByLaterKernels();
    FindLostResults();
    return std::move(result_);
  }

 private:
  bool Agree(const UseRecord& base, const UseRecord& next) const {
    return Counterparts(FirstOf(base), FirstOf(next), data_).HaveSameOutputs();
  }

  bool Reproduces(const UseRecord& next, const UseRecord& base) const {
    return std::ranges::any_of(OutputsOf(base), [&](const MemoryRecord* old) {
      return std::ranges::any_of(
          OutputsOf(next), [&](const MemoryRecord* own) { return data_.EndsAlike(*old, *own); });
    });
  }

  void PairByKernel() {
    using Use = const UseRecord&;
    const auto same_sizes = [](Use a, Use b) {
      return a.kernel == b.kernel && SizesOf(a) == SizesOf(b);
    };
    const auto same_options = [&](Use a, Use b) {
      return same_sizes(a, b) && FirstOf(a).program.options == FirstOf(b).program.options;
    };
    const auto agree = [&](Use a, Use b) { return a.kernel == b.kernel && Agree(a, b); };
    const std::vector<std::optional<size_t>> places = Match(
        base_, next_, [&](Use a, Use b) { return a.number == b.number && same_options(a, b); },
        [&](Use a, Use b) { return same_options(a, b) && a.size_class == b.size_class; }, agree,
        same_options, same_sizes, [](Use a, Use b) { return a.kernel == b.kernel; });
    for (size_t n = 0; n < next_.size(); ++n) {
      if (const std::optional<size_t> place = places[n]) {
        result_.pairs.push_back({*place, n});
      } else {
        result_.added.push_back(n);
      }
    }
    for (size_t b = 0; b < base_.size(); ++b) {
      if (std::ranges::count(places, std::optional(b)) == 0) result_.gone.push_back(b);
    }
    std::ranges::sort(result_.pairs, {}, &UsePairs::Pair::base);
  }

  // A kernel that is fused or split may keep its name, as does one whose range is cut into parts.
  void SeparateReshaped() {
    const UsePairs before = result_;
    std::erase_if(result_.pairs, [&](const UsePairs::Pair& pair) {
      const UseRecord& old = base_[pair.base];
      const UseRecord& own = next_[pair.next];
      const bool took_over = std::ranges::any_of(before.gone, [&](size_t gone) {
        return Reproduces(own, base_[gone]) || (Feeds(base_[gone], old) && Agree(old, own));
      });
      const bool gave_up = std::ranges::any_of(before.added, [&](size_t added) {
        return Reproduces(next_[added], old) || (Feeds(next_[added], own) && Agree(old, own));
      });
      const bool is_cut_anew = old.launches != own.launches &&
                               old.second_launches == old.launches &&
                               FirstOf(old).global != FirstOf(own).global && !Agree(old, own);
      if (!(took_over || gave_up || is_cut_anew) || (Agree(old, own) && TakesSame(old, own)))
        return false;
      result_.gone.push_back(pair.base);
      result_.added.push_back(pair.next);
      return true;
    });
    std::ranges::sort(result_.added);
  }

  bool TakesSame(const UseRecord& base, const UseRecord& next) const {
    return Counterparts(FirstOf(base), FirstOf(next), data_).HaveSameInputs();
  }

  // Whether later kernels work on this output of the base, and all leave what they did there.
  bool IsConfirmedAfter(size_t base, const MemoryRecord& output) const {
    bool is_worked_on = false;
    for (const UsePairs::Pair& later : result_.pairs) {
      const UseRecord& old = base_[later.base];
      if (later.base <= base || !Takes(old, output)) continue;
      if (!later.is_confirmed_later && !Agree(old, next_[later.next])) return false;
      is_worked_on |= !OutputsOf(old).empty();
    }
    return is_worked_on;
  }

  // As the partial sums of a reduction are, when its work-groups have another size.
  void ConfirmByLaterKernels() {
    for (size_t i = result_.pairs.size(); i-- > 0;) {
      UsePairs::Pair& pair = result_.pairs[i];
      const LaunchRecord& old = FirstOf(base_[pair.base]);
      const LaunchRecord& own = FirstOf(next_[pair.next]);
      const Counterparts launches(old, own, data_);
      if (launches.HaveSameShape() && launches.LostOutput().empty()) continue;
      const std::vector<const MemoryRecord*> others = launches.OtherOutputs();
      pair.is_confirmed_later =
          !others.empty() && std::ranges::all_of(others, [&](const MemoryRecord* output) {
            return IsConfirmedAfter(pair.base, *output);
          });
    }
  }

  void FindLostResults() {
    for (const size_t gone : result_.gone) {
      const UseRecord& old = base_[gone];
      const bool is_intermediate = std::ranges::any_of(
          result_.gone, [&](size_t later) { return later > gone && Feeds(old, base_[later]); });
      if (is_intermediate || OutputsOf(old).empty() ||
          IsConfirmedAfter(gone, *OutputsOf(old).front()) ||
          std::ranges::any_of(next_, [&](const UseRecord& own) { return Reproduces(own, old); }))
        continue;
      const MemoryRecord* const output = OutputsOf(old).front();
      result_.lost.push_back({gone, output, FindReplacement(old, *output)});
    }
  }

  // The last added kernel that runs as often, and writes a buffer of that size with something else.
  std::optional<std::pair<size_t, size_t>> FindReplacement(const UseRecord& old,
                                                           const MemoryRecord& output) const {
    if (!AddedKernelsStartFromBaseData() || !FirstOf(old).check_fault.empty()) return std::nullopt;
    for (size_t i = result_.added.size(); i-- > 0;) {
      const size_t added = result_.added[i];
      const std::vector<MemoryRecord>& memories = FirstOf(next_[added]).memories;
      const auto found = std::ranges::find_if(memories, [&](const MemoryRecord& own) {
        return own.is_written() && own.bytes == output.bytes && own.image == output.image &&
               std::ranges::none_of(base_, [&](const UseRecord& use) {
                 return std::ranges::any_of(OutputsOf(use), [&](const MemoryRecord* other) {
                   return data_.EndsAlike(*other, own);
                 });
               });
      });
      if (found != memories.end() && next_[added].launches == old.launches)
        return {{added, static_cast<size_t>(found - memories.begin())}};
    }
    return std::nullopt;
  }

  // Otherwise their results may differ by chance, or by an earlier kernel's fault.
  bool AddedKernelsStartFromBaseData() const {
    std::set<std::string> known = {""};
    for (const UseRecord& use : base_) {
      if (std::ranges::any_of(FirstOf(use).arguments, &ArgumentRecord::varies)) return false;
      for (const MemoryRecord& memory : FirstOf(use).memories)
        known.insert({memory.before, memory.after});
    }
    for (const size_t added : result_.added) {
      for (const MemoryRecord& memory : FirstOf(next_[added]).memories) {
        if (!known.contains(memory.before)) return false;
        known.insert(memory.after);
      }
    }
    return true;
  }

  const std::vector<UseRecord>& base_;
  const std::vector<UseRecord>& next_;
  const DataComparer& data_;
  UsePairs result_;
};

}  // namespace

UsePairs PairUses(const Recording& base, const Recording& next, const DataComparer& data) {
  return Pairer(base, next, data).Run();
}

}  // namespace clgate
