#include "gate/tune/standings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gate/statistics/sign_test.hpp"
#include "io/quantile.hpp"

namespace clgate {
namespace {

// As shares of the threshold. A tie leaves room for a leader that is not quite the best.
constexpr double kTieShare = 0.7;
constexpr double kFloorShare = 0.4;
// One that is this near both limits may go either way, and its median chooses.
constexpr size_t kMostRounds = 24;
// No process is unlucky enough to take twice as long, and a very slow case makes rounds dear.
constexpr size_t kRoundsToShowTwice = 2;

}  // namespace

Standings::Standings(std::vector<size_t> racing, double threshold)
    : racing_(std::move(racing)), threshold_(std::log1p(threshold)) {}

std::vector<size_t> Standings::Open() const {
  std::vector<size_t> open = racing_;
  std::erase_if(open, [&](size_t next) { return Of(next).placing != Placing::kUndecided; });
  return open;
}

Standings::Standing Standings::Of(size_t configuration) const {
  std::vector<double> behind;
  for (const Round& round : rounds_) {
    if (round.contains(configuration) && round.contains(leader()))
      behind.push_back(round.at(configuration) - round.at(leader()));
  }
  if (configuration == leader()) return {.placing = Placing::kBest, .rounds = behind.size()};
  if (behind.empty()) return {};

  const size_t rounds = behind.size();
  const auto [least, most] = std::ranges::minmax(behind);
  Standing standing{Placing::kUndecided, Median(behind),
                    MedianIntervalOf(behind).value_or(Interval{least, most}), rounds};
  const auto above = [&](double share) {
    return static_cast<size_t>(
        std::ranges::count_if(behind, [&](double x) { return x > share * threshold_; }));
  };
  const double middle = (kTieShare + kFloorShare) / 2 * threshold_;
  // Dropping the true best is the worse mistake, so a small loss needs more evidence.
  const bool is_behind = Evidence(above(1), rounds) >= 1 / kBeta ||
                         Evidence(above(kFloorShare), rounds) >= 1 / kAlpha ||
                         (rounds >= kRoundsToShowTwice && least > std::numbers::ln2 + threshold_);
  const bool is_near = Evidence(rounds - above(kTieShare), rounds) >= 1 / kBeta;
  if (is_near || is_behind || rounds >= kMostRounds) {
    const bool ties = is_near || (!is_behind && standing.slowdown < middle);
    standing.placing = ties ? Placing::kTied : Placing::kSlower;
    standing.is_proven = is_near || is_behind;
  }
  return standing;
}

void Standings::Add(Round round) {
  rounds_.push_back(std::move(round));
  ChooseLeader();
}

void Standings::Remove(size_t configuration) {
  std::erase(racing_, configuration);
  ChooseLeader();
}

void Standings::ChooseLeader() {
  if (racing_.empty()) return;
  std::iter_swap(racing_.begin(), std::ranges::min_element(
                                      racing_, {}, [&](size_t next) { return Of(next).slowdown; }));
}

}  // namespace clgate
