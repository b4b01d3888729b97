#pragma once

#include <CL/cl_icd.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "recorder/flow_log.hpp"
#include "recorder/memory_use.hpp"
#include "recorder/program_files.hpp"
#include "recorder/records.hpp"

// What the recorder knows of the program's OpenCL objects.
namespace clgate::recorder {

// It counts the program's own references, so that an object is forgotten at the same call in every
// run, and not whenever the driver is done with it.
template <typename Handle, typename Facts>
class Tracked {
 public:
  Facts& Add(Handle handle, Facts facts = {}) {
    return (objects_[handle] = {std::move(facts), 1}).facts;
  }

  Facts* Find(Handle handle) {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : &found->second.facts;
  }

  void Retain(Handle handle) {
    if (const auto found = objects_.find(handle); found != objects_.end())
      ++found->second.references;
  }

  // Its facts, if that was the last reference.
  std::optional<Facts> Release(Handle handle) {
    const auto found = objects_.find(handle);
    if (found == objects_.end() || --found->second.references > 0) return std::nullopt;
    return std::move(objects_.extract(found).mapped().facts);
  }

  std::vector<Handle> Handles() const {
    std::vector<Handle> handles;
    handles.reserve(objects_.size());
    for (const auto& entry : objects_) handles.push_back(entry.first);
    return handles;
  }

 private:
  struct Entry {
    Facts facts;
    size_t references;
  };
  std::unordered_map<Handle, Entry> objects_;
};

struct QueueFacts {
  bool hides_profiling = false;  // the recorder has switched it on, and the program has not
  bool is_on_device = false;
};

struct MemoryFacts {
  Allocation allocation = {};  // that of its buffer, for one that lies within another
  const char* not_replayable_reason = nullptr;  // to replaying a launch that takes it
  DevicePart part = {};                         // all of it
  std::string image = {};  // for one over a buffer, its sizes as a flow's operand has them
};

struct ProgramFacts {
  std::string source = {};
  std::shared_ptr<const ProgramFiles> built = {};
};

// As the program has set it.
struct KernelArgument {
  ArgumentKind kind = ArgumentKind::kUnset;
  size_t size = 0;
  std::string bytes = {};  // a value, or else the handle or pointer
  bool is_svm = false;
  const char* not_replayable_reason = nullptr;
};

struct KernelFacts {
  std::string name = {};
  std::shared_ptr<const ProgramFiles> program = {};
  std::vector<KernelArgument> arguments = {};
  std::vector<const void*> indirect = {};  // the SVM that it reaches through pointers
};

// Of SVM, or of Intel's unified shared memory.
struct SvmBlock {
  enum class Kind { kSvm, kUsm, kHostUsm };

  size_t bytes = 0;
  Allocation allocation = {};
  std::shared_ptr<FlowMemory> memory = {};
  Kind kind = Kind::kSvm;
};

struct NoFacts {};

struct Objects {
  Tracked<cl_command_queue, QueueFacts> queues;
  Tracked<cl_mem, MemoryFacts> memories;
  Tracked<cl_sampler, NoFacts> samplers;
  Tracked<cl_program, ProgramFacts> programs;
  Tracked<cl_kernel, KernelFacts> kernels;
  std::map<const char*, SvmBlock> svm_blocks;  // by their starts
  size_t unset_user_events = 0;
  size_t pending_callbacks = 0;

  // The program may mean to set such an event later, and a callback may wait for a lock that the
  // calling thread holds.
  bool MayWaitForCommands() const { return unset_user_events == 0 && pending_callbacks == 0; }

  // The block of SVM that the pointer lies in; its start is null where there is none.
  std::pair<const char*, size_t> SvmBlockOf(const void* pointer) const {
    const auto* const place = static_cast<const char*>(pointer);
    auto block = svm_blocks.upper_bound(place);
    if (block == svm_blocks.begin()) return {};
    --block;
    if (!std::less<>()(place, block->first + block->second.bytes)) return {};
    return {block->first, block->second.bytes};
  }

  // Places a box of this memory object within its whole allocation.
  DevicePart PartOf(cl_mem memory, flow::Box box) {
    const MemoryFacts* const facts = memories.Find(memory);
    if (facts == nullptr) return {nullptr, box};
    box.memory = facts->part.box.memory;
    box.offset += facts->part.box.offset;
    return {facts->part.memory, box};
  }

  // From a pointer into SVM up to `bytes` further, or to the end of its block.
  DevicePart SvmPartOf(const void* pointer, uint64_t bytes = UINT64_MAX) const {
    const auto [start, size] = SvmBlockOf(pointer);
    if (start == nullptr) return {nullptr, {.row_bytes = bytes == UINT64_MAX ? 0 : bytes}};
    const std::shared_ptr<FlowMemory>& memory = svm_blocks.at(start).memory;
    const auto offset = static_cast<uint64_t>(static_cast<const char*>(pointer) - start);
    return {memory, {memory->number, offset, std::min(bytes, size - offset)}};
  }

  bool IsHostUsm(const void* pointer) const {
    const char* const start = SvmBlockOf(pointer).first;
    return start != nullptr && svm_blocks.at(start).kind == SvmBlock::Kind::kHostUsm;
  }

  // Null for memory that the recorder does not count.
  Allocation AllocationOf(cl_mem memory) {
    const MemoryFacts* const facts = memories.Find(memory);
    return facts != nullptr ? facts->allocation : nullptr;
  }
};

}  // namespace clgate::recorder
