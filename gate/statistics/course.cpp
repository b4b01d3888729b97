#include "gate/statistics/course.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gate/statistics/levels.hpp"
#include "gate/statistics/transition_fit.hpp"

namespace clgate {
namespace {

using Transitions = std::vector<Transition>;

// Noise rounds a step's corners, so a short ramp must fit this much better. A long one need not.
constexpr double kCostOfShortRamp = 10;
constexpr double kLongRamp = 100;
// The search takes time by the square of the transitions, so a busier series is fitted in parts.
constexpr size_t kMostStairs = 9;
constexpr int kMostPasses = 5;

class CourseSearch {
 public:
  CourseSearch(std::span<const double> values, double step_cost)
      : values_(values), step_cost_(step_cost) {}

  double CostOf(const Transitions& all) const {
    double cost = TransitionFit(values_, all).error();
    for (const Transition& next : all) cost += CostOf(next);
    return cost;
  }

  // Replaces each in turn with the best that there is beside the others, or with none.
  Transitions Improved(Transitions all) const {
    double cost = CostOf(all);
    for (int pass = 0; pass < kMostPasses; ++pass) {
      for (size_t i = all.size(); i-- > 0;) {
        Transitions others = all;
        others.erase(others.begin() + static_cast<ptrdiff_t>(i));
        AddBest(others);
        if (CostOf(others) < CostOf(all)) all = std::move(others);
      }
      while (all.size() < kMostStairs && AddBest(all)) {
      }
      const double new_cost = CostOf(all);
      if (new_cost > cost - 1) break;
      cost = new_cost;
    }
    return all;
  }

 private:
  struct Candidate {
    Transition transition = {};
    double profit = -HUGE_VAL;
  };

  double CostOf(const Transition& next) const {
    const auto length = static_cast<double>(next.length());
    return step_cost_ +
           (length == 1 ? 0 : kCostOfShortRamp * std::max(1 - length / kLongRamp, 0.0));
  }

  // Returns whether any is worth its cost.
  bool AddBest(Transitions& all) const {
    const TransitionFit fit(values_, all);
    const size_t last = values_.size() - 1;
    const auto offer = [&](Transition next, Candidate& best) {
      if (next.from >= next.to || next.to > last) return false;
      const double profit = fit.GainOf(next) - CostOf(next);
      if (profit <= best.profit || !HasRoom(next, all)) return false;
      best = {next, profit};
      return true;
    };
    Candidate step, ramp;
    for (size_t from = 0; from < last; ++from) offer({from, from + 1}, step);
    for (size_t length = 4; length < 2 * last; length *= 2) {
      for (size_t from = 0; from < last; from += length / 2)
        offer({from, std::min(from + length, last)}, ramp);
    }
    for (size_t move = ramp.transition.length() / 2; move > 0;) {
      const auto [from, to, size] = ramp.transition;
      if (!offer({from - std::min(from, move), to}, ramp) && !offer({from + move, to}, ramp) &&
          !offer({from, to - std::min(to, move)}, ramp) && !offer({from, to + move}, ramp))
        move /= 2;
    }
    const Candidate& best = ramp.profit > step.profit ? ramp : step;
    if (best.profit > 0) all.push_back(best.transition);
    return best.profit > 0;
  }

  // A level must last between two abrupt changes, or that would be an outlier. Two ramps
  // must not overlap, or they could cancel.
  static bool HasRoom(const Transition& next, const Transitions& others) {
    const bool is_abrupt = next.length() <= kShortestStretch;
    const size_t gap = is_abrupt ? kShortestStretch - 1 : 0;
    const auto is_apart = [&](const Transition& other) {
      return (other.length() <= kShortestStretch) != is_abrupt || other.to + gap <= next.from ||
             next.to + gap <= other.from;
    };
    return std::ranges::all_of(others, is_apart);
  }

  std::span<const double> values_;
  double step_cost_;
};

// Of the values from the first bound to the last.
Course FitPart(std::span<const double> values, std::vector<size_t> bounds, double step_cost) {
  const size_t first = bounds.front();
  if (bounds.size() > kMostStairs) {
    // In the middle of the longest inner stair, where the least happens.
    std::vector<size_t> lengths(bounds.size());
    std::adjacent_difference(bounds.begin(), bounds.end(), lengths.begin());
    const auto end = bounds.begin() +
                     (std::max_element(lengths.begin() + 2, lengths.end() - 1) - lengths.begin());
    const size_t middle = (*(end - 1) + *end) / 2;
    std::vector<size_t> earlier(bounds.begin(), end);
    earlier.push_back(middle + 1);
    *(end - 1) = middle;
    Course course = FitPart(values, earlier, step_cost);
    std::ranges::copy(FitPart(values, {end - 1, bounds.end()}, step_cost).transitions,
                      std::back_inserter(course.transitions));
    return course;
  }

  const std::span<const double> part = values.subspan(first, bounds.back() - first);
  Transitions stairs;
  for (size_t i = 1; i + 1 < bounds.size(); ++i)
    stairs.push_back({bounds[i] - first - 1, bounds[i] - first});
  // From nothing, the search misses a change that is soon undone. From the stairs, it may keep
  // them.
  const CourseSearch search(part, step_cost);
  const Transitions from_nothing = search.Improved({});
  const Transitions from_stairs = search.Improved(stairs);
  Course course =
      TransitionFit(part, search.CostOf(from_nothing) < search.CostOf(from_stairs) ? from_nothing
                                                                                   : from_stairs)
          .Fitted();
  for (Transition& next : course.transitions)
    next = {first + next.from, first + next.to, next.size};
  return course;
}

}  // namespace

double Transition::ShareAt(size_t index) const {
  return static_cast<double>(std::clamp(index, from, to) - from) / static_cast<double>(length());
}

double Course::At(size_t index) const {
  double level = start;
  for (const Transition& next : transitions) level += next.size * next.ShareAt(index);
  return level;
}

Course FitCourse(std::span<const double> values, std::span<const size_t> bounds, double step_cost) {
  Course course = FitPart(values, {bounds.begin(), bounds.end()}, step_cost);
  std::ranges::sort(course.transitions, {}, &Transition::to);
  return course;
}

}  // namespace clgate
