#pragma once

#include <memory>
#include <string>
#include <vector>

#include "recorder/objects.hpp"
#include "recorder/snapshot.hpp"
#include "recorder/store.hpp"

namespace clgate::recorder {

// One launch that is being recorded. Its reads are commands around the launch, tied to it by
// events, so they suit an out-of-order queue, and one that the program is holding back.
class Capture {
 public:
  // `launch` has the ordinal and the sizes.
  Capture(LaunchRecord launch, cl_command_queue queue, cl_kernel kernel, const KernelFacts& facts,
          const Objects& objects);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  // Only once it has ended, since the reads write into it.
  ~Capture();

  uint64_t bytes() const;

  // Returns what the launch must wait for.
  Events ReadBefore(const Events& waits);
  void ReadAfter(cl_event launch);
  void Wait() const;

  bool was_launched() const { return launch_ != nullptr; }
  bool HasEnded() const;

  // Stores its data and its program.
  LaunchRecord Keep(Store& store, const Objects& objects);

 private:
  void DescribeArguments(const std::vector<KernelArgument>& arguments, const Objects& objects);
  void JoinRegions(const std::vector<std::pair<size_t, Region>>& by_argument);
  void Read(const Events& waits, std::vector<std::string>& contents);
  void MarkNotReplayable(const char* not_replayable_reason);

  LaunchRecord record_;
  cl_command_queue queue_;
  std::shared_ptr<const ProgramFiles> program_;
  std::vector<Region> regions_;
  std::vector<std::string> before_, after_;
  Events reads_;
  cl_event launch_ = nullptr;
};

}  // namespace clgate::recorder
