#include "recorder/host_arrays.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

namespace clgate::recorder {
namespace {

constexpr size_t kMostArrays = 4096;

}  // namespace

// Through the kernel, since the array may be unmapped by now.
std::optional<HostArrays::Ends> HostArrays::EndsOf(std::string_view data) {
  const size_t bytes = std::min(data.size(), kBytesOfEnd);
  auto* const start = const_cast<char*>(data.data());
  const std::array<iovec, 2> from = {{{start, bytes}, {start + data.size() - bytes, bytes}}};
  Ends ends{};
  const iovec to{ends.data(), 2 * bytes};
  const ssize_t read = process_vm_readv(getpid(), &to, 1, from.data(), from.size(), 0);
  // Zeros could as well be those of a new array.
  const bool is_telling = static_cast<size_t>(read) == to.iov_len && ends != Ends{};
  return is_telling ? std::optional(ends) : std::nullopt;
}

void HostArrays::Add(std::string_view data, const Array& array) {
  auto first = arrays_.lower_bound(data.data());
  if (first != arrays_.begin()) {
    const auto& [start, earlier] = *std::prev(first);
    if (std::less<>()(data.data(), start + earlier.first.device.bytes())) --first;
  }
  arrays_.erase(first, arrays_.lower_bound(data.data() + data.size()));
  if (arrays_.size() == kMostArrays) arrays_.clear();
  if (const std::optional<Ends> ends = EndsOf(data)) arrays_[data.data()] = {array, *ends};
}

void HostArrays::NoteTarget(const void* address) {
  const auto* const target = static_cast<const char*>(address);
  overwritten_.erase(address);
  const auto after = arrays_.upper_bound(target);
  if (after == arrays_.begin()) return;
  const char* const start = std::prev(after)->first;
  const auto& [array, ends] = std::prev(after)->second;
  if (!std::less<>()(target, start + array.device.bytes())) return;
  if (EndsOf({start, array.device.bytes()}) == ends) overwritten_[address] = array;
  arrays_.erase(start);
}

std::optional<HostArrays::Array> HostArrays::TakeOverwritten(const void* address) {
  const auto entry = overwritten_.extract(address);
  return entry ? std::optional(entry.mapped()) : std::nullopt;
}

}  // namespace clgate::recorder
