#pragma once

#include <boost/mp11/algorithm.hpp>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

#include "io/text.hpp"

// Values as bytes, for two clgate processes of one version. Reading trusts no length or number.
namespace clgate::wire {

// A type crosses by one of these. fields.hpp has them for clgate's own types.

// `Of(value)` gives a tuple of references to the members.
template <typename T>
struct Fields;
// `From(value)` gives a value of another type, and `To` turns that back.
template <typename T>
struct StandIn;
// For an enum: `kValue` is its last enumerator.
template <typename T>
struct Last;

class Garbled : public std::runtime_error {
 public:
  Garbled() : std::runtime_error("it has sent something that is no message of clgate's") {}
};

template <typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <typename T>
concept Tuple = requires {
  std::tuple_size<T>::value;
};
template <typename T>
concept Map = requires {
  typename T::mapped_type;
};

class Writer {
 public:
  template <typename T>
  void Put(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_enum_v<T>) {
      Put(static_cast<uint8_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      Put(uint64_t{value.size()});
      bytes_ += value;
    } else if constexpr (requires { StandIn<T>::From(value); }) {
      Put(StandIn<T>::From(value));
    } else if constexpr (requires(T & own) { Fields<T>::Of(own); }) {
      Put(Fields<T>::Of(const_cast<T&>(value)));
    } else if constexpr (Optional<T>) {
      Put(value.has_value());
      if (value) Put(*value);
    } else if constexpr (Tuple<T>) {
      std::apply([&](const auto&... parts) { (Put(parts), ...); }, value);
    } else {
      Put(uint64_t{value.size()});
      for (const auto& item : value) Put(item);
    }
  }

  template <typename... Choice>
  void Put(const std::variant<Choice...>& value) {
    Put(static_cast<uint8_t>(value.index()));
    std::visit([&](const auto& chosen) { Put(chosen); }, value);
  }

  std::string Take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class Reader {
 public:
  // Each `omitted` is cut out of every string.
  Reader(std::string_view bytes, std::string_view omitted) : bytes_(bytes), omitted_(omitted) {}

  template <typename T>
  T Get() {
    if constexpr (requires { &StandIn<T>::To; }) {
      return StandIn<T>::To(Get<decltype(StandIn<T>::From(std::declval<T>()))>());
    } else {
      T value{};
      Fill(value);
      return value;
    }
  }

  bool has_ended() const { return bytes_.empty(); }

 private:
  template <typename T>
  void Fill(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = Get<uint8_t>() != 0;
    } else if constexpr (std::is_arithmetic_v<T>) {
      std::memcpy(&value, Next(sizeof value).data(), sizeof value);
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(Get<uint8_t>());
      if (value > Last<T>::kValue) throw Garbled();
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = Replaced(Next(Get<uint64_t>()), omitted_, "");
    } else if constexpr (requires { &StandIn<T>::To; }) {
      value = Get<T>();
    } else if constexpr (requires { Fields<T>::Of(value); }) {
      auto members = Fields<T>::Of(value);
      Fill(members);
    } else if constexpr (Optional<T>) {
      value.reset();
      if (Get<bool>()) value = Get<typename T::value_type>();
    } else if constexpr (Tuple<T>) {
      std::apply([&](auto&... parts) { (Fill(parts), ...); }, value);
    } else {
      FillContainer(value);
    }
  }

  template <typename... Choice>
  void Fill(std::variant<Choice...>& value) {
    const size_t index = Get<uint8_t>();
    if (index >= sizeof...(Choice)) throw Garbled();
    boost::mp11::mp_with_index<sizeof...(Choice)>(
        index, [&](auto place) { Fill(value.template emplace<place>()); });
  }

  template <typename T>
  void FillContainer(T& items) {
    items.clear();
    for (auto count = Get<uint64_t>(); count > 0; --count) {
      if constexpr (Map<T>) {
        items.insert(Get<std::pair<typename T::key_type, typename T::mapped_type>>());
      } else {
        items.insert(items.end(), Get<typename T::value_type>());
      }
    }
  }

  std::string_view Next(uint64_t count) {
    if (count > bytes_.size()) throw Garbled();
    const std::string_view next = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return next;
  }

  std::string_view bytes_, omitted_;
};

template <typename T>
std::string Encode(const T& value) {
  Writer writer;
  writer.Put(value);
  return writer.Take();
}

// Throws Garbled unless the bytes are just one such value.
template <typename T>
T Decode(std::string_view bytes, std::string_view omitted = "") {
  Reader reader(bytes, omitted);
  T value = reader.Get<T>();
  if (!reader.has_ended()) throw Garbled();
  return value;
}

}  // namespace clgate::wire

// Names every member of an aggregate. The compiler refuses a list that has one too few.
#define CLGATE_FIELDS(Type, ...)    \
  template <>                       \
  struct Fields<Type> {             \
    static auto Of(Type& whole) {   \
      auto& [__VA_ARGS__] = whole;  \
      return std::tie(__VA_ARGS__); \
    }                               \
  }

// The same for a type that has a base, or members that stay behind. It takes parts of `whole`.
#define CLGATE_SOME_FIELDS(Type, ...)                             \
  template <>                                                     \
  struct Fields<Type> {                                           \
    static auto Of(Type& whole) { return std::tie(__VA_ARGS__); } \
  }
