#include "gate/recording/value_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "protocol/messages.hpp"

namespace clgate {

ValueLayout::ValueLayout(std::string_view type)
    : is_cast_(type.starts_with(worker::kCastPrefix)),
      element_(ElementType::Parse(type.substr(is_cast_ ? worker::kCastPrefix.size() : 0))
                   .value_or(*ElementType::Parse("uchar"))),
      members_(element_.Members()),
      starts_(members_.size()),
      by_byte_(stride()) {
  for (size_t member = 0; member < members_.size(); ++member) {
    const auto& [name, own, length, offset] = members_[member];
    for (size_t i = 0; i < length * own.lanes; ++i) {
      const size_t start = offset + i / own.lanes * own.bytes() + i % own.lanes * own.scalar.bytes;
      starts_[member].push_back(start);
      std::fill_n(&by_byte_[start], own.scalar.bytes, Value{member, start});
    }
  }
}

bool ValueLayout::has_floats() const {
  return std::ranges::any_of(
      members_, [](const StructMember& member) { return member.type.scalar.is_floating(); });
}

std::optional<ValueLayout::Value> ValueLayout::ValueAt(size_t offset) const {
  const size_t within = offset % by_byte_.size();
  std::optional<Value> value = by_byte_[within];
  if (value) value->start += offset - within;
  return value;
}

void ValueLayout::ForEachValue(size_t member, size_t bytes, size_t most,
                               const std::function<void(size_t)>& visit) const {
  const std::vector<size_t>& starts = starts_[member];
  const size_t count = bytes / stride() * starts.size();
  const size_t step = (count / most) | 1U;  // odd, to meet every lane
  for (size_t i = 0; i < count; i += step)
    visit(i / starts.size() * by_byte_.size() + starts[i % starts.size()]);
}

std::vector<double> ValueLayout::DistinctMagnitudes(size_t member, std::string_view data,
                                                    size_t most) const {
  const Scalar& scalar = ScalarOf(member);
  std::vector<double> magnitudes;
  ForEachValue(member, data.size(), most, [&](size_t start) {
    const double magnitude = std::abs(NumberAt(data, start, scalar));
    if (std::isfinite(magnitude) && magnitude >= scalar.least_normal())
      magnitudes.push_back(magnitude);
  });
  std::ranges::sort(magnitudes);
  magnitudes.erase(std::unique(magnitudes.begin(), magnitudes.end()), magnitudes.end());
  return magnitudes;
}

std::string ValueLayout::PlaceText(const Value& value) const {
  const auto& [name, type, length, offset] = members_[value.member];
  const size_t within = value.start % stride() - offset;
  std::string text = fmt::format("[{}]{}{}", value.start / stride(), name.empty() ? "" : ".", name);
  if (length > 1) text += fmt::format("[{}]", within / type.bytes());
  if (type.lanes > 1) text += fmt::format(".s{:x}", within % type.bytes() / type.scalar.bytes);
  return text;
}

double NumberAt(std::string_view data, size_t start, const Scalar& scalar) {
  return scalar.Load(reinterpret_cast<const std::byte*>(&data[start]));
}

}  // namespace clgate
