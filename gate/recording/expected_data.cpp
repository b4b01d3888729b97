#include "gate/recording/expected_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "protocol/messages.hpp"

namespace clgate {
namespace {

constexpr size_t kMagnitudeSamples = 4096;
// Rounding makes two numbers whole by chance once in 256 times, if that takes this many zeros in
// the last bits of each.
constexpr int kLeastZeroBits = 4;
// A plain sum of a hundred thousand numbers can be this many steps from an exact one.
constexpr double kMostStepsOfRounding = 40'000;

size_t FirstOtherByte(std::string_view a, std::string_view b, size_t from) {
  constexpr size_t kBlock = 256;
  if (from < a.size() && a[from] != b[from]) return from;
  while (from + kBlock < a.size() && a.substr(from, kBlock) == b.substr(from, kBlock))
    from += kBlock;
  while (from < a.size() && a[from] == b[from]) ++from;
  return from;
}

// The last bits that are 0 in a whole number of this magnitude.
int ZeroBitsOf(double magnitude, const Scalar& scalar) {
  return std::max(-std::ilogb(magnitude * scalar.epsilon()), 0);
}

}  // namespace

double FloatTolerance::Of(const Scalar& scalar) const {
  const double usual = scalar.bytes == sizeof(double) ? 1e-12 : 1e-5;
  return std::max({stated > 0 ? stated : usual, growth > 1 ? growth * usual : 0,
                   scalar.bytes == 2 ? scalar.epsilon() : 0});
}

ExpectedData::ExpectedData(std::string_view bytes, std::string_view type, FloatTolerance tolerance,
                           const RoundingNoise& noise, MayBeInteger may_be_integer)
    : bytes_(bytes), layout_(type), may_be_integer_(std::move(may_be_integer)) {
  for (size_t member = 0; member < layout_.members().size(); ++member)
    rules_.push_back(
        RuleOf(member, tolerance, member < noise.size() ? noise[member] : Allowance()));
}

// A value near 0 may be off by the tolerance's share of the lower quartile of the magnitudes.
ExpectedData::Rule ExpectedData::RuleOf(size_t member, FloatTolerance tolerance,
                                        const Allowance& noise) const {
  const Scalar& scalar = layout_.ScalarOf(member);
  if (!scalar.is_floating()) return {};
  const std::vector<double> magnitudes =
      layout_.DistinctMagnitudes(member, bytes_, kMagnitudeSamples);
  const double typical = magnitudes.size() < 4 ? 0 : magnitudes[magnitudes.size() / 4 - 1];
  const double relative = tolerance.Of(scalar);
  // The smallest halves lie further apart than their size tells.
  const double absolute = std::max(relative * typical, scalar.least_normal() * scalar.epsilon());
  Rule rule{{std::max(relative, noise.relative), std::max(absolute, noise.absolute)}, typical};
  if (tolerance.stated > 0 && !tolerance.keeps_counts_exact) return rule;

  int zero_bits = 0;
  bool are_whole = true;
  for (const double magnitude : magnitudes) {
    are_whole &= magnitude == std::floor(magnitude);
    zero_bits += ZeroBitsOf(magnitude, scalar);
  }
  // Where chance may have made them whole, only measured rounding shows that they are no counts.
  const bool has_noise = noise.relative > 0 || noise.absolute > 0;
  rule.is_whole = are_whole && (zero_bits >= kLeastZeroBits || !has_noise);
  // Among more values, chance makes more of them whole.
  const size_t values = bytes_.size() / scalar.bytes;
  rule.zero_bits_of_count = kLeastZeroBits + static_cast<int>(std::bit_width(values) / 2);
  return rule;
}

bool ExpectedData::IsMiscounted(size_t member, double expected, double actual) const {
  const Scalar& scalar = layout_.ScalarOf(member);
  const Rule& rule = rules_[member];
  const double size = std::max(std::abs(actual), std::abs(expected));
  if (expected != std::floor(expected) || actual != std::floor(actual) ||
      !(size * scalar.epsilon() < 1))
    return false;
  // A small difference of large numbers has no more fractions than they have.
  return rule.is_whole ||
         ZeroBitsOf(std::max(size, rule.typical), scalar) >= rule.zero_bits_of_count;
}

double ExpectedData::AllowedFor(const Value& value) const {
  const auto [relative, absolute] = rules_[value.member].allowance;
  const double expected = NumberAt(bytes_, value.start, layout_.ScalarOf(value.member));
  return std::isfinite(expected) ? absolute + relative * std::abs(expected) : 0;
}

double ExpectedData::ExcessOf(const Value& value, double actual) const {
  const Scalar& scalar = layout_.ScalarOf(value.member);
  if (!scalar.is_floating()) return INFINITY;
  const double expected = NumberAt(bytes_, value.start, scalar);
  // A small integer reads as a denormal float, or as a NaN if it is negative.
  const bool may_hold_integers = layout_.is_cast() && scalar.bytes > 2;
  if (actual == expected || (std::isnan(actual) && std::isnan(expected) && !may_hold_integers))
    return 0;
  const double size = std::max(std::abs(actual), std::abs(expected));
  const bool may_be_integer =
      (may_hold_integers && size < scalar.least_normal()) ||
      (may_be_integer_ && may_be_integer_(value.start, bytes_.substr(value.start, scalar.bytes)));
  if (!std::isfinite(actual - expected) || may_be_integer ||
      IsMiscounted(value.member, expected, actual))
    return INFINITY;
  return std::abs(actual - expected) / AllowedFor(value);
}

template <typename Visit>
void ExpectedData::ForEachWrong(std::string_view actual, size_t offset, Visit visit) const {
  const std::string_view expected = bytes_.substr(offset, actual.size());
  for (size_t at = 0; (at = FirstOtherByte(expected, actual, at)) < expected.size();) {
    const std::optional<Value> value = layout_.ValueAt(offset + at++);
    if (!value) continue;
    const Scalar& scalar = layout_.ScalarOf(value->member);
    const bool is_cut =
        value->start < offset || value->start + scalar.bytes > offset + actual.size();
    const double excess =
        is_cut ? INFINITY : ExcessOf(*value, NumberAt(actual, value->start - offset, scalar));
    if (excess > 1 && !visit(*value, excess)) return;
    at = value->start + scalar.bytes - offset;
  }
}

std::optional<size_t> ExpectedData::FirstDifference(std::string_view actual, size_t offset) const {
  std::optional<size_t> place;
  ForEachWrong(actual, offset, [&](const Value& value, double /*excess*/) {
    place = std::max(value.start, offset) - offset;
    return false;
  });
  return place;
}

std::string ExpectedData::ValuesText(const Value& value, std::string_view actual) const {
  const Scalar& scalar = layout_.ScalarOf(value.member);
  if (value.start + scalar.bytes > actual.size()) return "differs";
  const auto text = [&](std::string_view data) {
    return scalar.bytes == sizeof(float) && scalar.is_floating()
               ? fmt::format("{}", static_cast<float>(NumberAt(data, value.start, scalar)))
               : scalar.TextAt(reinterpret_cast<const std::byte*>(&data[value.start]));
  };
  return fmt::format("is {}, expected {}", text(actual), text(bytes_));
}

std::string ExpectedData::DifferenceText(std::string_view actual, size_t offset) const {
  const Value value = layout_.ValueAt(offset).value();
  std::string place = layout_.PlaceText(value).substr(1);
  place.erase(place.find(']'), 1);
  return fmt::format("{} {} {}", layout_.is_bytes() ? "byte" : "element", place,
                     ValuesText(value, actual));
}

std::optional<Problem> ExpectedData::FaultIn(std::string_view actual,
                                             const std::string& buffer) const {
  Value first{}, worst{};
  size_t wrong = 0;
  double most_excess = 0, needed = 0;
  bool looks_like_rounding = true;
  ForEachWrong(actual, 0, [&](const Value& value, double excess) {
    if (wrong++ == 0) first = value;
    if (excess > most_excess) std::tie(worst, most_excess) = std::pair{value, excess};
    const Scalar& scalar = layout_.ScalarOf(value.member);
    const double size =
        rules_[value.member].typical + std::abs(NumberAt(bytes_, value.start, scalar));
    const double error = excess * AllowedFor(value) / size;
    looks_like_rounding &= error <= kMostStepsOfRounding * scalar.epsilon() && scalar.is_floating();
    needed = std::max(needed, error);
    return true;
  });
  if (wrong == 0) return std::nullopt;

  const auto describe = [&](const Value& value) {
    const double allowed = AllowedFor(value);
    const bool is_allowed_any = allowed > 0 && std::isfinite(most_excess);
    return fmt::format("{}{} {}{}", buffer, layout_.PlaceText(value), ValuesText(value, actual),
                       is_allowed_any ? fmt::format(" within {:.2g}", allowed) : "");
  };
  Problem fault{Problem::Kind::kWrongOutput,
                MismatchText(describe(first), describe(worst), wrong,
                             bytes_.size() / layout_.stride() * layout_.values_per_element())};
  if (looks_like_rounding) fault.passing_relative = ToleranceText(needed);
  fault.passing_type = PassingTypeFor(actual);
  if (!fault.passing_type.empty()) fault.untyped_buffer = buffer;
  return fault;
}

std::string ExpectedData::PassingTypeFor(std::string_view actual) const {
  if (layout_.is_cast()) {
    const std::string type(layout_.ScalarOf(0).name);
    return ExpectedData(bytes_, type, {}).FirstDifference(actual) ? "" : type;
  }
  if (!layout_.is_bytes()) return "";
  for (const char* type : {"double", "float"}) {
    const ExpectedData typed(bytes_, std::string(worker::kCastPrefix) + type, {});
    if (!typed.FirstDifference(actual)) return type;
  }
  return "";
}

double ExpectedData::widest_relative() const {
  double widest = 0;
  for (const Rule& rule : rules_) widest = std::max(widest, rule.allowance.relative);
  return widest;
}

}  // namespace clgate
