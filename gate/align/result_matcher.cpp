#include "gate/align/result_matcher.hpp"

#include <algorithm>

#include "gate/align/commands_replay.hpp"
#include "gate/align/divergence.hpp"

namespace clgate {

DownloadMatch ResultMatcher::Match(const Downloads& wanted, const Downloads& given,
                                   FloatTolerance tolerance) const {
  return (rules_.is_by_position ? MatchByPosition : MatchDownloads)(wanted, given, tolerance);
}

DownloadMatch ResultMatcher::MatchWithinTolerance(Downloads wanted, const Downloads& given) {
  DownloadMatch match = Match(wanted, given, rules_.tolerance);
  if (!match.mismatch || !rules_.may_round_otherwise ||
      FindDivergence(base_, next_, *match.mismatch).is_of_host())
    return match;
  const FloatTolerance wider{rules_.tolerance.stated, /*is_of_program=*/true};
  match = Match(wanted, given, wider);
  if (match.mismatch && rules_.tolerance.stated == 0) {
    for (Download& download : wanted)
      download.noise = MostNoiseIn(download.content, ValueLayout(download.type),
                                   download.influences.coarsest_step);
    if (Match(wanted, given, wider).mismatch) return match;
    if (!noise_) noise_ = NoiseOfDownloads(base_, randomness_, start_replays_);
    for (Download& download : wanted) download.noise = (*noise_)[download.step];
    match = Match(wanted, given, wider);
  }
  is_tolerance_widened_ |= !match.mismatch;
  return match;
}

std::optional<Problem> ResultMatcher::FindRounding(const Downloads& wanted,
                                                   const Downloads& given) const {
  FloatTolerance tried = rules_.tolerance;
  tried.keeps_counts_exact = tried.stated == 0;
  std::optional<Problem> fault;
  while (const std::optional<Mismatch> mismatch = Match(wanted, given, tried).mismatch) {
    if (mismatch->difference.empty()) return std::nullopt;
    const Download& old = *std::ranges::find(wanted, mismatch->base_step, &Download::step);
    const Download& own = *std::ranges::find(given, mismatch->new_step, &Download::step);
    fault = old.Expected(tried).FaultIn(own.content, "that buffer");
    if (!fault || !fault->passing_type.empty()) return fault;
    const double needed = RoundingToleranceOf(*fault);
    if (needed == 0) return std::nullopt;
    // Doubling keeps the tries few where the error grows from one download to the next.
    if (needed < 2 * tried.stated) fault->passing_relative = ToleranceText(2 * tried.stated);
    tried.stated = RoundingToleranceOf(*fault);
    if (tried.stated == 0) return std::nullopt;
  }
  return fault;
}

}  // namespace clgate
