#pragma once

#include <functional>

#include "protocol/element_type.hpp"

namespace clgate {

// Where the values lie in some data of a recorded program.
class ValueLayout {
 public:
  // `type` is as a MemoryRecord's `values`. Data of an unknown type is bytes.
  explicit ValueLayout(std::string_view type);

  size_t stride() const { return element_.bytes(); }
  size_t values_per_element() const { return element_.Values().size(); }
  const std::vector<StructMember>& members() const { return members_; }
  bool has_floats() const;
  // The kernel casts a pointer to bytes, so other parts of its buffer may hold anything.
  bool is_cast() const { return is_cast_; }
  // Nothing tells what the bytes stand for.
  bool is_bytes() const { return !element_.layout && stride() == 1; }

  struct Value {
    size_t member, start;
  };
  // The one that this byte of the data is part of. Nothing for padding.
  std::optional<Value> ValueAt(size_t offset) const;
  const Scalar& ScalarOf(size_t member) const { return members_[member].type.scalar; }

  // Visits the start of each of a member's values, or of about `most` that are evenly spread.
  void ForEachValue(size_t member, size_t bytes, size_t most,
                    const std::function<void(size_t start)>& visit) const;

  // The magnitudes of about `most` of a member's floats, in rising order. Each counts once, so that
  // a sentinel does not outweigh the rest. Only finite, normal numbers count.
  std::vector<double> DistinctMagnitudes(size_t member, std::string_view data, size_t most) const;

  // As "[7]", "[7].s2" or "[7].weight".
  std::string PlaceText(const Value& value) const;

 private:
  bool is_cast_;
  ElementType element_;
  std::vector<StructMember> members_;
  std::vector<std::vector<size_t>> starts_;    // of each member's values in an element
  std::vector<std::optional<Value>> by_byte_;  // of an element
};

// The number that starts at this offset.
double NumberAt(std::string_view data, size_t start, const Scalar& scalar);

}  // namespace clgate
