#include "gate/align/divergence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/align/command_text.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

using flow::Operand;

// The steps of `side` that `other` lacks, of those behind the download at `step`, or of all.
std::vector<size_t> OwnSteps(const Dataflow& side, const Dataflow& other,
                             std::optional<size_t> step) {
  const std::unordered_set<uint64_t> shared(other.lineages().begin(), other.lineages().end());
  const std::vector<bool> is_behind = step ? side.StepsBehind({DownloadAt(side.downloads(), *step)})
                                           : std::vector<bool>(side.flow().size(), true);
  std::vector<size_t> steps;
  for (size_t i = 0; i < is_behind.size(); ++i) {
    if (is_behind[i] && side.lineages()[i] != 0 && !shared.contains(side.lineages()[i]))
      steps.push_back(i);
  }
  return steps;
}

// Whether `own` fetches the memory that `wanted` has, after the same commands. A view does not
// stand for a read that now reads something else.
bool HasSameSource(const Download& own, const Download& wanted, const Mismatch& mismatch) {
  return own.lineage == wanted.lineage &&
         (!own.is_view || wanted.is_view || mismatch.new_step.value_or(own.step) == own.step);
}

// What the new side does in place of a download.
std::string FetchText(const Dataflow& next, const Download& wanted, const Mismatch& mismatch) {
  const auto part = std::ranges::find_if(
      next.downloads(), [&](const Download& own) { return HasSameSource(own, wanted, mismatch); });
  if (part != next.downloads().end()) return "downloads " + BoxText(part->box) + " of it";
  return mismatch.new_step ? "downloads another buffer" : "does not download it";
}

// For two steps that read alike: whether their data or values differ, and none that is known to be
// an integer.
bool MayDifferInFloats(const Dataflow& side, const flow::Step& base, const flow::Step& next) {
  if (base.kind != flow::Step::Kind::kLaunch)
    return base.digest != next.digest || base.operands[0].value != next.operands[0].value;
  const UseRecord* const use = side.UseOf(base);
  if (use == nullptr || base.sizes != next.sizes || base.operands.size() != next.operands.size())
    return false;
  const std::vector<ArgumentRecord>& arguments = FirstOf(*use).arguments;
  bool differs = false;
  for (size_t i = 0; i < std::min(base.operands.size(), arguments.size()); ++i) {
    if (base.operands[i].value == next.operands[i].value) continue;
    if (!arguments[i].type.empty() && !ValueLayout(arguments[i].type).has_floats()) return false;
    differs = true;
  }
  return differs;
}

bool HaveSameSizesAndValues(const flow::Step& first, const flow::Step& second) {
  const auto are_alike = [](const Operand& a, const Operand& b) {
    return a.value == b.value && a.box.bytes() == b.box.bytes();
  };
  return first.sizes == second.sizes &&
         std::ranges::equal(first.operands, second.operands, are_alike);
}

// How many steps of `side` have the kind, the kernel, the sizes and the values of `model`'s step.
size_t CountAlike(const Dataflow& side, const Dataflow& model, size_t index) {
  const flow::Step wanted = model.flow()[index];
  size_t count = 0;
  for (size_t i = 0; i < side.flow().size(); ++i) {
    const flow::Step step = side.flow()[i];
    if (step.kind == wanted.kind && HaveSameSizesAndValues(step, wanted) &&
        KernelOf(side, i) == KernelOf(model, index))
      ++count;
  }
  return count;
}

bool IsEditedLaunch(const flow::Step& base, const flow::Step& next) {
  return base.program != next.program && !HaveSameSizesAndValues(base, next);
}

// The step of a launch that only the new side makes, where the two sides make as many launches of
// each shape, whatever their kernels are called. Random values do not count.
std::optional<size_t> FindOtherValues(const Dataflow& base, const Dataflow& next) {
  std::map<uint64_t, int64_t> shapes, calls;  // the new side's less the base's
  std::map<uint64_t, size_t> first_steps;
  for (const Dataflow* side : {&next, &base}) {
    for (size_t i = 0; i < side->flow().size(); ++i) {
      const flow::Step step = side->flow()[i];
      if (step.kind != flow::Step::Kind::kLaunch) continue;
      uint64_t shape = step.sizes.at(0), call = shape;
      for (size_t index = 0; index < step.operands.size(); ++index) {
        const std::string_view value = step.operands[index].value;
        shape = Mix(shape + value.size());
        call = Mix(call + (side->inputs().contains({i, index}) ? 0 : Hash(value)));
      }
      shapes[shape] += side == &next ? 1 : -1;
      calls[call] += side == &next ? 1 : -1;
      first_steps.try_emplace(call, i);
    }
  }
  const auto is_more = [](const auto& entry) { return entry.second > 0; };
  const auto call = std::ranges::find_if(calls, is_more);
  if (call == calls.end() || base.launches() != next.launches() ||
      std::ranges::any_of(shapes, is_more))
    return std::nullopt;
  return first_steps.at(call->first);
}

bool IsLoneKernel(const Dataflow& side, size_t step, const Dataflow& other) {
  const std::string kernel = KernelOf(side, step);
  return !kernel.empty() &&
         std::ranges::count(other.recording().uses, kernel, &UseRecord::kernel) == 0;
}

// Whether the host has had a download before the base's `step` that a kernel has made differ.
bool FollowsOtherOutput(const Dataflow& base, size_t step, const Dataflow& next) {
  std::unordered_set<std::string_view> digests;
  std::unordered_set<uint64_t> lineages;
  for (const Download& download : next.downloads()) {
    digests.insert(download.digest);
    lineages.insert(download.lineage);
  }
  return std::ranges::any_of(base.downloads(), [&](const Download& download) {
    return download.step < step && !download.influences.is_random &&
           !digests.contains(download.digest) &&
           (download.influences.is_edited || lineages.contains(download.lineage));
  });
}

}  // namespace

Divergence FindDivergence(const Dataflow& base, const Dataflow& next, const Mismatch& mismatch) {
  using Culprit = Divergence::Culprit;
  const bool is_superseded = mismatch.kind == Mismatch::Kind::kSuperseded;
  std::vector<size_t> lost =
      is_superseded ? std::vector<size_t>() : OwnSteps(base, next, mismatch.base_step);
  std::vector<size_t> added = OwnSteps(next, base, mismatch.new_step);
  if (lost.empty() && !is_superseded) {
    const Download& wanted = DownloadAt(base.downloads(), mismatch.base_step);
    const bool is_fetched = std::ranges::any_of(next.downloads(), [&](const Download& download) {
      return HasSameSource(download, wanted, mismatch) && download.box.offset < wanted.box.end() &&
             download.box.end() >= wanted.box.end() &&
             (download.box.bytes() != wanted.box.bytes() ||
              download.box.offset == wanted.box.offset);
    });
    if (is_fetched)
      return {Culprit::kSameCommands,
              "The same commands lead to it on both sides, so a kernel, its work-groups or the "
              "driver made the difference"};
    if (added.empty() || !mismatch.new_step)
      return {Culprit::kHost,
              "The host differs: it computes the same, and " + FetchText(next, wanted, mismatch)};
  }
  // The new side's step may no longer feed the download, as when its arguments are swapped.
  if (added.empty()) added = OwnSteps(next, base, std::nullopt);
  if (lost.empty() && added.empty())
    return {Culprit::kHost,
            "The host differs: it computes the same, and fetches it at other times"};
  // After a step that is put in or left out, the same steps follow on other data.
  if (!lost.empty() && !added.empty() &&
      ActionText(base, lost.front()) != ActionText(next, added.front())) {
    const bool is_dropped =
        CountAlike(next, base, lost.front()) < CountAlike(base, base, lost.front());
    const bool is_put_in =
        CountAlike(next, next, added.front()) > CountAlike(base, next, added.front());
    if (is_dropped != is_put_in) (is_dropped ? added : lost).clear();
  }
  const std::string before = lost.empty() ? "" : ActionText(base, lost.front());
  // The new side's step that is likeliest to stand in for the base's.
  auto own = std::ranges::find_if(added, [&](size_t step) {
    return !lost.empty() && next.flow()[step].kind == base.flow()[lost.front()].kind;
  });
  if (own == added.end() || (own != added.begin() && IsLoneKernel(next, added.front(), base)))
    own = added.begin();
  std::string now = own == added.end() ? "does not" : ActionText(next, *own);
  const bool has_other_floats =
      now == before && MayDifferInFloats(base, base.flow()[lost.front()], next.flow()[*own]);
  if (now == before) {
    const flow::Step old = base.flow()[lost.front()];
    now = "does so " + DetailText(base.UseOf(old), old, next.flow()[*own]);
  }
  const bool is_launch =
      !lost.empty() && base.flow()[lost.front()].kind == flow::Step::Kind::kLaunch;
  const std::string taker = lost.empty() || is_launch ? "" : TakerText(base, lost.front());
  const std::string place =
      lost.empty() ? "the new side also " + now
                   : fmt::format("the base {}{}, and the new side {}", before, taker, now);
  if (own != added.end() && IsLoneKernel(next, *own, base)) {
    const std::optional<size_t> other = FindOtherValues(base, next);
    return {
        Culprit::kNewKernel,
        "The sides first part at a new kernel: " + place +
            (other ? ". Its launches of " + KernelOf(next, *other) + " have other values too" : ""),
        /*may_be_rounding=*/true, /*has_other_values=*/other.has_value()};
  }
  if (own != added.end() && !lost.empty() &&
      IsEditedLaunch(base.flow()[lost.front()], next.flow()[*own]) &&
      KernelOf(base, lost.front()) == KernelOf(next, *own))
    return {Culprit::kEditedLaunch,
            "The sides first part at a launch from an edited program: " + place};
  if (has_other_floats && FollowsOtherOutput(base, lost.front(), next))
    return {.culprit = Culprit::kHost,
            .text = "An earlier download is rounded otherwise. After that, " + place,
            .may_be_rounding = true,
            .passes_on_rounding = true};
  return {Culprit::kHost, "The host differs first: " + place, has_other_floats};
}

std::string Worded(const Dataflow& base, const Mismatch& mismatch) {
  if (mismatch.kind == Mismatch::Kind::kSuperseded)
    return "after the base's last result, the program downloads other data from the same place";
  const Download& wanted = DownloadAt(base.downloads(), mismatch.base_step);
  const std::string subject = fmt::format("the base's download {} of {}, of {} bytes,",
                                          &wanted - base.downloads().data() + 1,
                                          base.downloads().size(), wanted.box.bytes());
  if (mismatch.kind == Mismatch::Kind::kAbsent)
    return subject + " does not arrive, or not all of it";
  if (mismatch.kind == Mismatch::Kind::kNotKept)
    return subject +
           " is not the same to the last bit, and there was no room to keep its data. Raise "
           "--record-limit";
  return subject + " has other data now" +
         (mismatch.difference.empty() ? "" : ": " + mismatch.difference);
}

}  // namespace clgate
