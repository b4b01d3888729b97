#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>

#include "recorder/ledger.hpp"

namespace clgate::recorder {

// Counts its bytes as alive until the last copy of it is gone. The driver frees memory in the same
// way: only once no handle, sub-buffer or queued command is left that needs it.
using Allocation = std::shared_ptr<const void>;

// Keeps the ledger's peaks of memory.
class MemoryUse {
 public:
  explicit MemoryUse(Ledger& ledger) : ledger_(&ledger) {}

  Allocation Allocate(uint64_t bytes, uint64_t thread);

  // A queued command holds its memory until its thread next waits. The driver may be done sooner,
  // but that is a matter of chance.
  void HoldUntilWait(const Allocation& memory, uint64_t thread) {
    threads_[thread].queued.insert(memory);
  }
  void NoteWait(uint64_t thread) { threads_[thread].queued.clear(); }

 private:
  struct Thread {
    uint64_t held_bytes = 0;  // of what it has allocated
    uint64_t peak_bytes = 0;
    std::set<Allocation> queued;
  };

  Ledger* ledger_;
  uint64_t held_bytes_ = 0;
  std::map<uint64_t, Thread> threads_;
};

}  // namespace clgate::recorder
