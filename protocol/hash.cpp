#include "protocol/hash.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace clgate {

uint64_t Hash(std::string_view bytes) {
  uint64_t state = Mix(bytes.size() + 1);
  for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
    state = Mix(state ^ word);
  }
  return state;
}

std::string HashText(std::string_view bytes) { return fmt::format("{:016x}", Hash(bytes)); }

}  // namespace clgate
