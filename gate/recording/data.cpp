#include "gate/recording/data.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/file.hpp"

namespace clgate {
namespace {

constexpr double kRelativeTolerance = 1e-5;

std::string ContentAfter(const MemoryRecord& memory, const Recording& recording) {
  const std::filesystem::path name = std::filesystem::path(recorder::kDataFolder) / memory.after;
  return memory.after.empty() ? std::string(memory.bytes, '\0') : ReadFile(recording.PathOf(name));
}

template <typename Number>
Number NumberAt(const std::string& bytes, size_t index) {
  Number number{};
  std::memcpy(&number, &bytes[index * sizeof number], sizeof number);
  return number;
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

// Stricter than a replay's check, which decides whatever this cannot confirm.
template <typename Number>
bool AreNear(const std::string& expected, const std::string& actual, double tolerance) {
  const size_t count = expected.size() / sizeof(Number);
  std::vector<double> magnitudes;
  for (size_t i = 0; i < count; i += count / 4096 + 1) {
    if (const auto value = NumberAt<Number>(expected, i); std::isnormal(value))
      magnitudes.push_back(std::abs(value));
  }
  std::ranges::sort(magnitudes);
  magnitudes.erase(std::unique(magnitudes.begin(), magnitudes.end()), magnitudes.end());
  const double typical = magnitudes.size() < 4 ? 0 : magnitudes[magnitudes.size() / 4 - 1];
  for (size_t i = 0; i < count; ++i) {
    const auto want = NumberAt<Number>(expected, i);
    const auto have = NumberAt<Number>(actual, i);
    const bool is_near = std::isfinite(want)
                             ? std::abs(have - want) <= tolerance * (typical + std::abs(want))
                             : have == want || (std::isnan(have) && std::isnan(want));
    if (!is_near) return false;
  }
  return true;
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

std::string AddData(std::string_view bytes, const std::filesystem::path& folder) {
  std::string name = BlobName(bytes) + ".bin";
  CreateFolder(folder / recorder::kDataFolder);
  WriteFile(folder / recorder::kDataFolder / name, bytes);
  return name;
}

DataComparer::DataComparer(const Recording& files, double tolerance)
    : files_(&files), tolerance_(tolerance > 0 ? tolerance : kRelativeTolerance) {}

bool DataComparer::EndsAlike(const MemoryRecord& expected, const MemoryRecord& actual) const {
  if (expected.bytes != actual.bytes) return false;
  if (expected.after == actual.after) return true;
  const std::string want = ContentAfter(expected, *files_);
  const std::string have = ContentAfter(actual, *files_);
  if (expected.type.starts_with("float")) return AreNear<float>(want, have, tolerance_);
  return expected.type.starts_with("double") ? AreNear<double>(want, have, tolerance_)
                                             : want == have;
}

}  // namespace clgate
