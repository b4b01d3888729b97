#include "recorder/memory_use.hpp"

#include <algorithm>

namespace clgate::recorder {

Allocation MemoryUse::Allocate(uint64_t bytes, uint64_t thread) {
  Thread& owner = threads_[thread];
  held_bytes_ += bytes;
  owner.held_bytes += bytes;
  auto& counts = ledger_->counts;
  ++counts[kAllocations];
  counts[kPeakMemory] = std::max(counts[kPeakMemory], held_bytes_);
  if (owner.held_bytes > owner.peak_bytes) {
    counts[kThreadPeaks] += owner.held_bytes - owner.peak_bytes;
    owner.peak_bytes = owner.held_bytes;
    counts[kLargestThreadPeak] = std::max(counts[kLargestThreadPeak], owner.peak_bytes);
  }
  return {new uint64_t(bytes), [this, &owner](const uint64_t* size) {
            held_bytes_ -= *size;
            owner.held_bytes -= *size;
            delete size;
          }};
}

}  // namespace clgate::recorder
