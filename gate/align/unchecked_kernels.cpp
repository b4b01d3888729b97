#include "gate/align/unchecked_kernels.hpp"

namespace clgate {
namespace {

bool IsChecked(const UseRecord& use) {
  return FirstOf(use).not_replayable_reason.empty() && FirstOf(use).check_fault.empty();
}

}  // namespace

std::vector<std::string> UncheckedKernels(const Dataflow& base, const Dataflow& next,
                                          const TraceRules& rules,
                                          const std::vector<bool>& is_covered,
                                          const std::vector<bool>& is_doubtful) {
  std::set<std::string> checked_in_base;
  for (const UseRecord& use : base.recording().uses) {
    if (IsChecked(use)) checked_in_base.insert(use.kernel);
  }
  std::set<std::string> unchecked;
  for (size_t i = 0; i < next.flow().size(); ++i) {
    const flow::Step step = next.flow()[i];
    const UseRecord* const use = next.UseOf(step);
    if (use == nullptr || rules.shared_kernels.contains({use->kernel, step.program})) continue;
    const bool is_held_to_base = IsChecked(*use) && checked_in_base.contains(use->kernel);
    // A kernel that can be replayed affects only its buffers, so it is idle if none is downloaded.
    const bool is_idle = IsChecked(*use) && !is_covered[step.use] && !base.downloads().empty();
    const bool is_confirmed = is_covered[step.use] && !is_doubtful[step.use];
    if (is_held_to_base || is_idle || is_confirmed || unchecked.contains(use->kernel)) continue;
    if (!rules.is_accepted(*use)) unchecked.insert(use->kernel);
  }
  return {unchecked.begin(), unchecked.end()};
}

}  // namespace clgate
