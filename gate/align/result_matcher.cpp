#include "gate/align/result_matcher.hpp"

#include <algorithm>

#include "gate/align/divergence.hpp"

namespace clgate {
namespace {

constexpr double kLeastGrowth = 10, kMostGrowth = 100;

// Rounding that leans one way, as a constant's reciprocal does, adds up over the launches and does
// not show as noise. This allows a float three steps of it in each launch.
double GrowthOver(uint64_t launches) {
  return std::clamp(static_cast<double>(launches) / 25, kLeastGrowth, kMostGrowth);
}

}  // namespace

DownloadMatch ResultMatcher::Match(const Downloads& wanted, const Downloads& given,
                                   FloatTolerance tolerance) const {
  return (rules_.is_by_position ? MatchByPosition : MatchDownloads)(wanted, given, tolerance);
}

DownloadMatch ResultMatcher::MatchWithinTolerance(Downloads wanted, const Downloads& given) {
  DownloadMatch match = Match(wanted, given, rules_.tolerance);
  if (!match.mismatch || !rules_.may_round_otherwise || rules_.is_tolerance_final ||
      FindDivergence(base_, next_, *match.mismatch).is_of_host())
    return match;
  if (const std::optional<Mismatch> later = FindMismatchOfHost(wanted, given)) return {later};
  const FloatTolerance usual{rules_.tolerance.stated, GrowthOver(base_.launches())};
  const FloatTolerance widest{rules_.tolerance.stated, kMostGrowth};
  match = Match(wanted, given, rules_.tolerance.stated == 0 ? usual : widest);
  if (match.mismatch && rules_.tolerance.stated == 0) {
    for (Download& download : wanted)
      download.noise = MostNoiseIn(download.content, ValueLayout(download.type),
                                   download.influences.coarsest_step);
    if (Match(wanted, given, widest).mismatch) return match;
    for (Download& download : wanted) download.noise = NoiseAt(download.step).rounding;
    match = Match(wanted, given, usual);
    if (match.mismatch && !IsNoiseKnown(*match.mismatch)) match = Match(wanted, given, widest);
  }
  is_tolerance_widened_ |= !match.mismatch;
  return match;
}

std::optional<DownloadMatch> ResultMatcher::MatchWithinChaos(Downloads wanted,
                                                             const Downloads& given) {
  const auto is_calm = [&](const Download& download) {
    return std::ranges::none_of(NoiseAt(download.step).chaos,
                                [](Allowance own) { return own.absolute > 0; });
  };
  // Chaos in one download excuses nothing in another.
  const Downloads calm = Only(wanted, is_calm);
  if (calm.size() == wanted.size() || MatchWithinTolerance(calm, given).mismatch)
    return std::nullopt;
  for (Download& download : wanted) {
    const auto& [rounding, chaos] = NoiseAt(download.step);
    download.noise = rounding;
    for (size_t member = 0; member < chaos.size(); ++member) {
      double& absolute = download.noise[member].absolute;
      absolute = std::max(absolute, chaos[member].absolute);
    }
  }
  is_tolerance_widened_ = true;
  return Match(wanted, given, {0, kMostGrowth});
}

// One kernel's rounding must not excuse a later download that the host has changed.
std::optional<Mismatch> ResultMatcher::FindMismatchOfHost(const Downloads& wanted,
                                                          const Downloads& given) const {
  std::unordered_set<uint64_t> lineages;
  for (const Download& download : given) lineages.insert(download.lineage);
  const Downloads others =
      Only(wanted, [&](const Download& download) { return !lineages.contains(download.lineage); });
  const std::optional<Mismatch> mismatch = Match(others, given, rules_.tolerance).mismatch;
  return mismatch && FindDivergence(base_, next_, *mismatch).is_of_host() ? mismatch : std::nullopt;
}

const DownloadNoise& ResultMatcher::NoiseAt(size_t step) {
  if (!noise_) noise_ = NoiseOfDownloads(base_, randomness_, start_replays_);
  return (*noise_)[step];
}

// A replay does not run the host's code, so it cannot show how rounding grows on its way through.
bool ResultMatcher::IsNoiseKnown(const Mismatch& mismatch) {
  return std::ranges::any_of(NoiseAt(mismatch.base_step).rounding,
                             [](Allowance own) { return own.relative > 0; }) &&
         !FindDivergence(base_, next_, mismatch).passes_on_rounding;
}

std::optional<Problem> ResultMatcher::FindRounding(const Downloads& wanted,
                                                   const Downloads& given) const {
  FloatTolerance tried = rules_.tolerance;
  tried.keeps_counts_exact = tried.stated == 0;
  std::optional<Problem> fault;
  while (const std::optional<Mismatch> mismatch = Match(wanted, given, tried).mismatch) {
    if (mismatch->difference.empty()) return std::nullopt;
    const Download& old = DownloadAt(wanted, mismatch->base_step);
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
