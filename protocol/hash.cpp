#include "protocol/hash.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <vector>

namespace clgate {
namespace {

uint64_t Absorb(uint64_t state, std::string_view part) {
  uint64_t word = 0;
  for (; part.size() >= sizeof word; part.remove_prefix(sizeof word)) {
    std::memcpy(&word, part.data(), sizeof word);
    state = Mix(state ^ word);
  }
  if (part.empty()) return state;
  word = 0;
  std::memcpy(&word, part.data(), part.size());
  return Mix(state ^ word);
}

std::string Digits(uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace

uint64_t Hash(std::string_view bytes) { return Absorb(Mix(bytes.size() + 1), bytes); }

std::string HashText(std::string_view bytes) { return Digits(Hash(bytes)); }

void PartsHash::Add(std::string_view part) { state_ = Absorb(state_, part); }

std::string PartsHash::Text() const { return Digits(state_); }

std::string HashOfFile(const std::filesystem::path& path) {
  const uint64_t size = std::filesystem::file_size(path);
  PartsHash hash(size);
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(std::min<uint64_t>(8 * (size / 8 + 1), 1U << 20U));
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    hash.Add({block.data(), static_cast<size_t>(file.gcount())});
  }
  if (!file.eof()) throw std::runtime_error("cannot read " + path.string());
  return hash.Text();
}

}  // namespace clgate
