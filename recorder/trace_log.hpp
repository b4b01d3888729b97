#pragma once

#include <list>
#include <span>
#include <string>
#include <unordered_map>

#include "recorder/drivers.hpp"
#include "recorder/store.hpp"
#include "recorder/trace_format.hpp"

namespace clgate::recorder {

// Writes a process's trace. Whoever uses it holds the recorder's mutex.
class TraceLog {
 public:
  explicit TraceLog(Store& store) : store_(&store) {}

  bool is_full() const { return store_->ledger().flow.is_cut; }

  // Each gives the number of a text.
  uint32_t NumberOf(const std::string& text);
  uint32_t NumberOfStack(std::span<void* const> frames);

  void AddCall(const TraceEntry& call);
  // The command is logged once it has ended.
  void AddCommand(TraceEntry command, cl_event event);
  // Logs the commands that have ended.
  void Collect();

 private:
  void Add(const TraceEntry& entry, std::string_view text = {});

  Store* store_;
  uint64_t entries_ = 0;
  std::unordered_map<std::string, uint32_t> texts_, stacks_;
  std::unordered_map<cl_command_queue, uint32_t> queues_;
  std::list<std::pair<TraceEntry, cl_event>> pending_;
};

}  // namespace clgate::recorder
