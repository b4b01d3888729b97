// What can still fail a result once all the base's downloads are settled.

#include <fmt/format.h>

#include <algorithm>

#include "gate/align/download_order.hpp"
#include "gate/align/host_doubts.hpp"
#include "gate/align/result_comparer.hpp"
#include "gate/align/unchecked_kernels.hpp"
#include "gate/align/unwritten_memory.hpp"
#include "io/text.hpp"

namespace clgate {

// The new side may download more, but must not go on from the base's last result.
ResultComparer::Failure ResultComparer::CheckLaterDownloads() {
  const auto has = [&](Settled way) { return std::ranges::count(settled_, way) > 0; };
  const bool has_links = has(Settled::kByLinks), has_replay = has(Settled::kByReplay);
  for (const Download& download : next_.downloads()) {
    if (download.influences.is_accepted || runs_.randomness().HasVaryingCount(download.digest) ||
        IsPastCommonEnd(download) || (has_links && !IsSteady(download)))
      used_steps_.try_emplace(download.step);
  }
  if (reading_.has_open_end && !next_.links().Follow(base_.links(), runs_.again().links()))
    return NotCompared("it makes another number of launches than the base, and other commands too");
  // The host can see one state of a memory at several waits, of which any may have been matched.
  std::set<std::pair<uint64_t, std::string>> matched_views;
  for (const Download& download : given_) {
    if (!download.is_view) continue;
    const std::pair state{download.box.memory, !download.influences.is_random || has_replay
                                                   ? download.digest
                                                   : std::to_string(download.lineage)};
    if (used_steps_.contains(download.step)) matched_views.insert(state);
    if (matched_views.contains(state)) used_steps_.try_emplace(download.step);
  }
  const std::optional<Mismatch> extra = FindSuperseding(given_, used_steps_);
  return extra ? Failure(Differs(*extra)) : std::nullopt;
}

ResultComparer::Failure ResultComparer::CheckHost() const {
  // As when a loop that has nearly converged loses a pass.
  const auto has_tolerance = [](const Download& own) { return own.influences.tolerance > 0; };
  if (widest_tolerance_ > 0 && matcher_.rules().tolerance.stated == 0 &&
      !std::ranges::all_of(base_.downloads(), has_tolerance) &&
      !matcher_.rules().may_round_otherwise && !reading_.has_open_end &&
      runs_.randomness().has_steady_launches() && base_.launches() != next_.launches())
    return {
        {fmt::format("its downloads are close to the base's, but no kernel has changed that could "
                     "round otherwise. The host differs: it makes {} launches in place of {}",
                     next_.launches(), base_.launches()),
         Status::kChanged}};
  if (ReportsNewFailure(base_.recording(), next_.recording()))
    return {
        {"the same data is downloaded, but the program now prints that something has failed or "
         "is wrong, in place of what the base prints. Run it to see that",
         Status::kChanged}};
  const std::optional<HostDoubt> doubt = FindHostDoubt(runs_, used_steps_);
  return doubt ? JudgeByOutput(*doubt, CompareOutput(), !base_.inputs().empty()) : std::nullopt;
}

ResultComparer::Failure ResultComparer::CheckUnwritten() {
  const auto [mismatch, doubt] = CheckUnwrittenMemory(
      runs_, matcher_, Those({Settled::kByData, Settled::kByReplay}), ToleranceOfReplays());
  if (mismatch)
    return Differs(*mismatch,
                   "the result now depends on memory that the program has not written. With "
                   "other bytes there, ");
  if (doubt.empty()) return std::nullopt;
  return NotCompared(
      "it now takes memory that it has not written, and no replay can show whether that matters, "
      "since " +
      doubt);
}

// An edited kernel that no replay can check is covered only by downloads that match as data.
ResultComparer::Failure ResultComparer::CheckEditedKernels() const {
  const bool has_flow = !Those({Settled::kAsChaotic, Settled::kByFlow, Settled::kByLinks}).empty();
  const auto is_matched = [&](const Download& own) { return used_steps_.contains(own.step); };
  const auto is_by_flow = [&](const Download& own) { return has_flow && !IsSteady(own); };
  const std::vector<std::string> unchecked = UncheckedKernels(
      base_, next_, runs_.rules(), next_.UsesBehind(Only(next_.downloads(), is_matched)),
      next_.UsesBehind(Only(next_.downloads(), is_by_flow)));
  if (unchecked.empty()) return std::nullopt;
  return NotCompared(
      fmt::format("neither a replay nor a download shows that the new code of {} is right",
                  FirstFew(unchecked)));
}

}  // namespace clgate
