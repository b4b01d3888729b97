#include "gate/tune/tuning.hpp"

#include <algorithm>
#include <array>

namespace clgate {
namespace {

constexpr std::array<std::string_view, 7> kPlacingNames = {
    "best", "tied", "undecided", "slower", "unchecked", "broken", "skipped"};

}  // namespace

std::vector<std::string> TunedSize::Best() const {
  std::vector<std::string> names;
  for (const TunedCase& tuned : cases) {
    if (tuned.is_named()) names.push_back(tuned.name);
  }
  return names;
}

ExitCode Tuning::Code() const {
  bool has_run = false;
  bool is_undecided = false;
  for (const TunedSize& size : sizes) {
    const Placing first = size.cases.front().placing;
    if (first == Placing::kUnchecked || first == Placing::kBroken) return ExitCode::kBroken;
    has_run |= first != Placing::kSkipped;
    is_undecided |= std::ranges::count(size.cases, Placing::kUndecided, &TunedCase::placing) > 0;
  }
  if (!has_run) return ExitCode::kBroken;
  return is_undecided ? ExitCode::kUndecided : ExitCode::kPass;
}

std::string_view NameOf(Placing placing) { return kPlacingNames.at(static_cast<size_t>(placing)); }

std::optional<Placing> PlacingNamed(std::string_view name) {
  const auto* found = std::ranges::find(kPlacingNames, name);
  if (found == kPlacingNames.end()) return std::nullopt;
  return static_cast<Placing>(found - kPlacingNames.begin());
}

}  // namespace clgate
