#pragma once

#include <memory>
#include <string>
#include <vector>

#include "recorder/objects.hpp"
#include "recorder/snapshot.hpp"
#include "recorder/store.hpp"

namespace clgate::recorder {

class Recorder;

// One launch that is being recorded. Its reads are commands around the launch, tied to it by
// events, so they suit an out-of-order queue, and one that the program is holding back.
class Capture {
 public:
  // `launch` has the ordinal and the sizes.
  Capture(LaunchRecord launch, cl_command_queue queue, cl_kernel kernel, const KernelFacts& facts,
          Recorder& recorder);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  // Only once it has ended, since the reads write into it.
  ~Capture();

  uint64_t bytes() const;

  // Returns what the launch must wait for.
  Events ReadBefore(const Events& waits);
  void ReadAfter(cl_event launch);
  void Wait() const;

  // A large buffer goes to the store a block at a time. Call this just before the launch and just
  // after it, while no queue has work left.
  void StoreLargeRegions(Recorder& recorder, std::string MemoryRecord::*name);

  bool may_wait() const { return may_wait_; }
  bool was_launched() const { return launch_ != nullptr; }
  bool HasEnded() const;

  // Stores its data and its program.
  LaunchRecord Keep(Recorder& recorder);

 private:
  void DescribeArguments(const std::vector<KernelArgument>& arguments, const Objects& objects);
  void JoinRegions(const std::vector<std::pair<size_t, Region>>& by_argument);
  void Read(const Events& waits, std::vector<std::string>& contents);
  bool IsReadInParts(const Region& region) const;
  void StoreData(Recorder& recorder, MemoryRecord& memory, std::string MemoryRecord::*name,
                 BlockSource data);
  void MarkNotReplayable(const char* not_replayable_reason);
  void MarkOverLimit(Store& store);

  LaunchRecord record_;
  cl_command_queue queue_;
  std::shared_ptr<const ProgramFiles> program_;
  bool may_wait_;  // for the program's commands
  std::vector<Region> regions_;
  std::vector<std::string> stored_;  // the names of its data so far
  std::vector<std::string> before_, after_;
  Events reads_;
  cl_event launch_ = nullptr;
};

}  // namespace clgate::recorder
