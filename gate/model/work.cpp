#include "gate/model/work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "protocol/counters.hpp"

namespace clgate {
namespace {

template <typename Part>
bool Includes(std::vector<Part> whole, std::vector<Part> part) {
  std::ranges::sort(whole);
  std::ranges::sort(part);
  return std::ranges::includes(whole, part);
}

std::vector<uint64_t> SizesOf(const WorkFacts& work) {
  std::vector<uint64_t> sizes = work.outputs;
  for (const WorkFacts::Input& input : work.inputs) sizes.push_back(input.bytes);
  return sizes;
}

// For a side that does not tell its amounts. A rate is an amount over the median time.
bool HasSameAmountsByRates(const Observation& base, const Observation& next) {
  const auto amount = [](const Observation& side, const char* rate) {
    return side.Figure(rate).value_or(0) * side.Figure(counters::kMedian).value_or(0);
  };
  // Medians over an even number of processes do not quite multiply back.
  constexpr double kSlack = 0.02;
  return std::ranges::all_of(
      std::array{counters::kBytesRate, counters::kItemsRate, counters::kFlopsRate},
      [&](const char* rate) {
        return std::abs(amount(next, rate) - amount(base, rate)) <= kSlack * amount(base, rate);
      });
}

std::string ChangeOfCheck(const CaseFacts& base, const CaseFacts& next) {
  // A side whose check has a warning still has that check.
  const auto has_check = [](const CaseFacts& side) {
    return !side.has_implied_check && (side.checked || side.needs_base || !side.warning.empty());
  };
  if (has_check(base) && !has_check(next)) return "its output is no longer checked as it was";
  if (!next.check_change.empty()) return next.check_change;
  if (base.check.elements == 0 || next.check.elements == 0) return "";
  if (next.check.elements < base.check.elements)
    return fmt::format("it checks {} elements, and the base {}", next.check.elements,
                       base.check.elements);
  if (next.check.tolerance > base.check.tolerance)
    return fmt::format("its tolerance is {:g}, and the base's {:g}", next.check.tolerance,
                       base.check.tolerance);
  return "";
}

}  // namespace

bool HasSameInputs(const CaseFacts& base, const CaseFacts& next) {
  if (base.fingerprint.empty() || next.fingerprint.empty()) return false;
  return base.fingerprint == next.fingerprint ||
         (!base.work.amounts.empty() && base.work.amounts == next.work.amounts &&
          Includes(next.work.inputs, base.work.inputs));
}

bool HasSameWork(const CaseFacts& base, const CaseFacts& next) {
  return HasSameInputs(base, next) &&
         (base.fingerprint == next.fingerprint || Includes(next.work.outputs, base.work.outputs));
}

bool HasSameAmountOfWork(const Observation& base, const Observation& next) {
  if (base.fingerprint == next.fingerprint) return true;
  if (base.work.amounts.empty() || next.work.amounts.empty())
    return HasSameAmountsByRates(base, next);
  const std::vector<uint64_t> before = SizesOf(base.work);
  const std::vector<uint64_t> after = SizesOf(next.work);
  return base.work.amounts == next.work.amounts &&
         (Includes(before, after) || Includes(after, before));
}

std::string ChangeOfWork(const CaseFacts& base, const CaseFacts& next) {
  if (base.fingerprint.empty() || next.fingerprint.empty()) return "";
  if (base.timed_by != next.timed_by)
    return fmt::format("it was timed by {} and is now by {}", base.timed_by, next.timed_by);
  std::string change = ChangeOfCheck(base, next);
  return change.empty() && !HasSameWork(base, next) ? "its buffers, inputs or declared work differ"
                                                    : change;
}

}  // namespace clgate
