#include "gate/recording/data.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/file.hpp"

namespace clgate {
namespace {

std::string ContentAfter(const MemoryRecord& memory, const Recording& recording) {
  const std::filesystem::path name = std::filesystem::path(recorder::kDataFolder) / memory.after;
  return memory.after.empty() ? std::string(memory.bytes, '\0') : ReadFile(recording.PathOf(name));
}

struct Half {
  cl_half bits;
};

template <typename Number>
auto NumberAt(std::string_view bytes, size_t index) {
  Number number{};
  std::memcpy(&number, &bytes[index * sizeof number], sizeof number);
  if constexpr (std::is_same_v<Number, Half>) {
    return cl_half_to_float(number.bits);
  } else {
    return number;
  }
}

template <typename Number>
std::string TextAt(std::string_view bytes, size_t index) {
  return fmt::format("{}", NumberAt<Number>(bytes, index));
}

template <typename Number, typename Test>
bool AllAre(const std::string& bytes, Test test) {
  for (size_t i = 0; i < bytes.size() / sizeof(Number); ++i) {
    if (!test(NumberAt<Number>(bytes, i))) return false;
  }
  return bytes.size() % sizeof(Number) == 0;
}

// Integers that count or index would be denormals, and hashes would be of any size.
bool IsPlausible(double number) {
  return number == 0 || (std::abs(number) > 1e-20 && std::abs(number) < 1e20);
}

// A replay would take such a NaN for poison.
bool HoldsAllOnes(const std::string& bytes, const std::string& type) {
  const auto is_other = [](auto bits) { return bits != -1; };
  if (type.starts_with("half")) return !AllAre<int16_t>(bytes, is_other);
  return type.starts_with("float") ? !AllAre<int32_t>(bytes, is_other)
                                   : !AllAre<int64_t>(bytes, is_other);
}

// The lower quartile of the magnitudes. A value near 0 may be off by the tolerance's share of that.
template <typename Number>
double TypicalOf(std::string_view bytes) {
  const size_t count = bytes.size() / sizeof(Number);
  std::vector<double> magnitudes;
  for (size_t i = 0; i < count; i += count / 4096 + 1) {
    if (const auto value = NumberAt<Number>(bytes, i); std::isnormal(value))
      magnitudes.push_back(std::abs(value));
  }
  std::ranges::sort(magnitudes);
  magnitudes.erase(std::unique(magnitudes.begin(), magnitudes.end()), magnitudes.end());
  return magnitudes.size() < 4 ? 0 : magnitudes[magnitudes.size() / 4 - 1];
}

template <typename Number>
std::optional<size_t> FirstFar(std::string_view expected, std::string_view actual, double tolerance,
                               double typical) {
  for (size_t i = 0; i < expected.size() / sizeof(Number); ++i) {
    const auto want = NumberAt<Number>(expected, i);
    const auto have = NumberAt<Number>(actual, i);
    const bool is_near = std::isfinite(want)
                             ? std::abs(have - want) <= tolerance * (typical + std::abs(want))
                             : have == want || (std::isnan(have) && std::isnan(want));
    if (!is_near) return i * sizeof(Number);
  }
  return std::nullopt;
}

// At most, from one half to the next, relatively. No tolerance for them is finer.
constexpr double kStepOfHalves = 1.0 / 1024;

template <typename Use>
auto WithFloatOfSize(size_t bytes, Use use) {
  if (bytes == sizeof(Half)) return use(Half());
  return bytes == sizeof(float) ? use(0.0F) : use(0.0);
}

}  // namespace

size_t BytesOf(const std::string& type) {
  const size_t digits = std::min(type.find_first_of("123468"), type.size());
  const size_t lanes = digits == type.size() ? 1 : std::stoul(type.substr(digits));
  const std::string scalar = type.substr(0, digits).substr(type.starts_with('u') ? 1 : 0);
  const std::map<std::string, size_t> sizes = {{"char", 1},  {"short", 2}, {"half", 2},  {"int", 4},
                                               {"float", 4}, {"long", 8},  {"double", 8}};
  return sizes.contains(scalar) ? sizes.at(scalar) * (lanes == 3 ? 4 : lanes) : 0;
}

bool IsFloating(const std::string& type) {
  return type.starts_with("half") || type.starts_with("float") || type.starts_with("double");
}

std::string ElementTypeOf(const MemoryRecord& memory, const std::string& declared,
                          const Recording& recording) {
  const bool fits = BytesOf(declared) > 0 && memory.bytes % BytesOf(declared) == 0;
  if (!memory.is_written() || (fits && !IsFloating(declared))) return fits ? declared : "uchar";
  const std::string content = ContentAfter(memory, recording);
  if (fits) return HoldsAllOnes(content, declared) ? "uchar" : declared;
  if (AllAre<float>(content, IsPlausible)) return "float";
  if (AllAre<double>(content, IsPlausible) && memory.bytes >= 64 * sizeof(double)) return "double";
  return memory.bytes % sizeof(uint32_t) == 0 ? "uint" : "uchar";
}

ExpectedData::ExpectedData(std::string_view bytes, const std::string& type, double tolerance)
    : bytes_(bytes), tolerance_(tolerance), type_(type) {
  if (type.starts_with("float")) float_bytes_ = sizeof(float);
  if (type.starts_with("double")) float_bytes_ = sizeof(double);
  if (type.starts_with("half")) {
    float_bytes_ = sizeof(Half);
    tolerance_ = std::max(tolerance, kStepOfHalves);
  }
  if (float_bytes_ > 0)
    typical_ =
        WithFloatOfSize(float_bytes_, [&](auto kind) { return TypicalOf<decltype(kind)>(bytes); });
}

std::optional<size_t> ExpectedData::FirstDifference(std::string_view actual, size_t offset) const {
  const std::string_view expected = bytes_.substr(offset, actual.size());
  if (expected == actual) return std::nullopt;
  if (float_bytes_ == 0 || offset % float_bytes_ != 0 || actual.size() % float_bytes_ != 0)
    return std::ranges::mismatch(expected, actual).in1 - expected.begin();
  return WithFloatOfSize(float_bytes_, [&](auto kind) {
    return FirstFar<decltype(kind)>(expected, actual, tolerance_, typical_);
  });
}

std::string ExpectedData::DifferenceText(std::string_view actual, size_t offset) const {
  using Writer = std::string (*)(std::string_view, size_t);
  static const std::map<std::string, Writer> kWriters = {
      {"short", TextAt<int16_t>}, {"ushort", TextAt<uint16_t>}, {"int", TextAt<int32_t>},
      {"uint", TextAt<uint32_t>}, {"long", TextAt<int64_t>},    {"ulong", TextAt<uint64_t>},
      {"half", TextAt<Half>},     {"float", TextAt<float>},     {"double", TextAt<double>}};
  const bool is_typed = kWriters.contains(type_) && actual.size() % BytesOf(type_) == 0;
  const Writer text = is_typed ? kWriters.at(type_) : TextAt<uint8_t>;
  const size_t index = is_typed ? offset / BytesOf(type_) : offset;
  return fmt::format("{} {} is {}, expected {}", is_typed ? "element" : "byte", index,
                     text(actual, index), text(bytes_, index));
}

DataComparer::DataComparer(const Recording& files, double tolerance)
    : files_(&files), tolerance_(tolerance > 0 ? tolerance : kDefaultTolerance) {}

bool DataComparer::EndsAlike(const MemoryRecord& expected, const MemoryRecord& actual) const {
  if (expected.bytes != actual.bytes) return false;
  if (expected.after == actual.after) return true;
  const std::string want = ContentAfter(expected, *files_);
  return !ExpectedData(want, expected.type, tolerance_)
              .FirstDifference(ContentAfter(actual, *files_));
}

}  // namespace clgate
