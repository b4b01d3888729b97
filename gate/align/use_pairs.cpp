#include "gate/align/use_pairs.hpp"

#include <set>

#include "gate/align/counterpart.hpp"
#include "gate/model/matching.hpp"

namespace clgate {
namespace {

std::multiset<uint64_t> SizesOf(const UseRecord& use) {
  std::multiset<uint64_t> sizes;
  for (const MemoryRecord& memory : FirstOf(use).memories) sizes.insert(memory.bytes);
  return sizes;
}

}  // namespace

// Generated kernels often share a name, so an identical partner goes before the order of the uses.
std::vector<std::optional<size_t>> PairUses(const Recording& base, const Recording& next,
                                            const DataComparer& data) {
  using Use = const UseRecord&;
  const auto same_name = [](Use a, Use b) { return a.kernel == b.kernel; };
  const auto same_code = [&](Use a, Use b) {
    return same_name(a, b) && FirstOf(a).program.id == FirstOf(b).program.id;
  };
  const auto same_sizes = [&](Use a, Use b) { return same_name(a, b) && SizesOf(a) == SizesOf(b); };
  const auto same_options = [&](Use a, Use b) {
    return same_sizes(a, b) && FirstOf(a).program.options == FirstOf(b).program.options;
  };
  const auto agree = [&](Use a, Use b) {
    return same_name(a, b) && Counterparts(FirstOf(a), FirstOf(b), data).HaveSameOutputs();
  };
  return Match(
      base.uses, next.uses,
      [&](Use a, Use b) {
        return same_code(a, b) && a.size_class == b.size_class && a.device == b.device;
      },
      [&](Use a, Use b) {
        return same_options(a, b) && a.size_class == b.size_class && agree(a, b);
      },
      [&](Use a, Use b) { return a.number == b.number && same_options(a, b); },
      [&](Use a, Use b) { return same_options(a, b) && a.size_class == b.size_class; }, agree,
      same_options, same_sizes, same_name);
}

}  // namespace clgate
