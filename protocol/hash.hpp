#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace clgate {

// Shards, fingerprints and inputs are stored or compared across releases, so these functions must
// never change. They guard against accidents, not attackers.

// The output function of SplitMix64.
constexpr uint64_t Mix(uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
  return x ^ (x >> 31U);
}

uint64_t Hash(std::string_view bytes);

// The hash as 16 hexadecimal digits.
std::string HashText(std::string_view bytes);

// The same for bytes that come in parts. Only the last may have a length that is no multiple of 8.
class PartsHash {
 public:
  explicit PartsHash(uint64_t total_bytes) : state_(Mix(total_bytes + 1)) {}
  void Add(std::string_view part);
  std::string Text() const;

 private:
  uint64_t state_;
};

// The same for a file's bytes, without holding them all: a driver's library can be 100 MB.
std::string HashOfFile(const std::filesystem::path& path);

}  // namespace clgate
