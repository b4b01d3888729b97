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

size_t TunedSize::CountBroken() const {
  return static_cast<size_t>(std::ranges::count(cases, Placing::kBroken, &TunedCase::placing));
}

ExitCode Tuning::Code() const {
  bool is_undecided = false;
  for (const TunedSize& size : sizes) {
    // A lone case is no race, unless it is wrong.
    const TunedCase& first = size.cases.front();
    if (first.placing == Placing::kBroken || (size.cases.size() > 1 && !first.is_racing()))
      return ExitCode::kBroken;
    is_undecided |= std::ranges::count(size.cases, Placing::kUndecided, &TunedCase::placing) > 0;
  }
  return is_undecided ? ExitCode::kUndecided : ExitCode::kPass;
}

std::string_view NameOf(Placing placing) { return kPlacingNames.at(static_cast<size_t>(placing)); }

std::optional<Placing> PlacingNamed(std::string_view name) {
  const auto* found = std::ranges::find(kPlacingNames, name);
  if (found == kPlacingNames.end()) return std::nullopt;
  return static_cast<Placing>(found - kPlacingNames.begin());
}

}  // namespace clgate
