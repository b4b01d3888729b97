#pragma once

#include <climits>

#include "gate/recording/rounding_noise.hpp"
#include "protocol/problem.hpp"

namespace clgate {

// The relative errors that a recorded program's floating-point numbers may have.
struct FloatTolerance {
  double stated = 0;                // by the user; 0 leaves it to the type
  double growth = 1;                // of the default, as the errors of many launches add up
  bool keeps_counts_exact = false;  // although it is stated

  double Of(const Scalar& scalar) const;
};

// Whether the value at this offset, which has these bytes, may be no float although its type is.
using MayBeInteger = std::function<bool(size_t start, std::string_view value)>;

// Data that other data is held to: floating-point numbers within a tolerance, and all else exactly.
class ExpectedData {
 public:
  // `type` is as a MemoryRecord's `values`.
  ExpectedData(std::string_view bytes, std::string_view type, FloatTolerance tolerance,
               const RoundingNoise& noise = {}, MayBeInteger may_be_integer = {});

  // The place in `actual`, which stands for the expected bytes from `offset` on.
  std::optional<size_t> FirstDifference(std::string_view actual, size_t offset = 0) const;
  // "element 7 is 0, expected 1.5", for data of the same size.
  std::string DifferenceText(std::string_view actual, size_t offset) const;
  // For the whole of a buffer: its first wrong value, its worst, and what would let it pass.
  std::optional<Problem> FaultIn(std::string_view actual, const std::string& buffer) const;

  double widest_relative() const;

 private:
  using Value = ValueLayout::Value;

  struct Rule {
    Allowance allowance = {};
    double typical = 0;     // magnitude
    bool is_whole = false;  // its floats count something, so one more is wrong at any size
    int zero_bits_of_count = INT_MAX;  // a whole number with as many counts something in any case
  };

  Rule RuleOf(size_t member, FloatTolerance tolerance, const Allowance& noise) const;
  bool IsMiscounted(size_t member, double expected, double actual) const;
  // How many times its allowance a value is off. Infinite where no tolerance could pass it.
  double ExcessOf(const Value& value, double actual) const;
  double AllowedFor(const Value& value) const;
  // Visits each wrong value with its excess, for as long as that returns true.
  template <typename Visit>
  void ForEachWrong(std::string_view actual, size_t offset, Visit visit) const;
  std::string ValuesText(const Value& value, std::string_view actual) const;
  std::string PassingTypeFor(std::string_view actual) const;

  std::string_view bytes_;
  ValueLayout layout_;
  MayBeInteger may_be_integer_;
  std::vector<Rule> rules_;  // by member
};

}  // namespace clgate
