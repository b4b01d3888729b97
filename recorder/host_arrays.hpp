#pragma once

#include <array>
#include <map>
#include <optional>

#include "store/flow_format.hpp"

namespace clgate::recorder {

// The arrays of the host that recent transfers have used. The recorder does not see them freed, so
// an array counts only for as long as both of its ends still hold the transfer's data.
class HostArrays {
 public:
  struct Array {
    flow::Box device;
    bool is_input;  // and not a download's target
  };

  // The data must be there.
  void Add(std::string_view data, const Array& array);

  // Call this before a read to that address is enqueued, and TakeOverwritten afterwards.
  void NoteTarget(const void* address);
  std::optional<Array> TakeOverwritten(const void* address);

 private:
  static constexpr size_t kBytesOfEnd = 32;
  using Ends = std::array<char, 2 * kBytesOfEnd>;

  static std::optional<Ends> EndsOf(std::string_view data);

  std::map<const char*, std::pair<Array, Ends>> arrays_;
  std::map<const void*, Array> overwritten_;  // by target
};

}  // namespace clgate::recorder
