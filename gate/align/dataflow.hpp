#pragma once

#include <functional>

#include "gate/align/command_links.hpp"
#include "gate/align/download.hpp"
#include "gate/align/randomness.hpp"

namespace clgate {

// A kernel's name and the hash of its program.
using KernelCode = std::pair<std::string, uint64_t>;
std::set<KernelCode> KernelsOf(const flow::Flow& flow, const Recording& recording);

// What the two sides' data flows are traced by, so that their hashes can be compared.
struct TraceRules {
  const Randomness& randomness;
  // A kernel goes by its name. One of these also goes by its program, since both sides have that.
  std::set<KernelCode> shared_kernels;
  std::function<bool(const UseRecord&)> is_accepted;
  std::function<double(const UseRecord&)> tolerance_of;  // that it passes on to its downloads
  std::set<std::string> sampled_kernels = {};  // of which a side has not kept every launch
};

// Which upload, fill, copy or launch feeds which, in one run. It follows whole memories.
class Dataflow {
 public:
  Dataflow(const Recording& recording, const flow::Flow& flow, const TraceRules& rules);

  const Recording& recording() const { return *recording_; }
  const flow::Flow& flow() const { return *flow_; }
  const RandomInputs& inputs() const { return inputs_; }
  const std::vector<Download>& downloads() const { return downloads_; }
  // By the lineage of a memory's state, how many bytes of it the host could take in all: by a read,
  // or from zero-copy memory at a wait. What the host itself has left in zero-copy memory counts
  // once.
  const std::map<uint64_t, uint64_t>& exposed_bytes() const { return exposed_bytes_; }
  // The bytes of zero-copy memory in which the device has left a result.
  uint64_t zero_copy_results() const { return zero_copy_results_; }
  // By step, a hash of it and of all that feeds it; 0 for a step that writes nothing.
  const std::vector<uint64_t>& lineages() const { return lineages_; }
  const CommandLinks& links() const { return links_; }
  uint64_t launches() const { return launches_; }
  // A hash for each kernel, with its program and its work-groups.
  const std::set<uint64_t>& configurations() const { return configurations_; }
  // For each place that takes memory, such as a kernel's parameter, how many of the bytes that it
  // was given in all had never been written. And a hash of each step that took any.
  const std::map<uint64_t, uint64_t>& unwritten() const { return unwritten_; }
  const std::set<uint64_t>& takers_of_unwritten() const { return takers_of_unwritten_; }

  // The use of a launch. Null for any other step, and for a use that the recording lacks.
  const UseRecord* UseOf(const flow::Step& step) const;
  // By step, whether it may have had a part in one of these downloads.
  std::vector<bool> StepsBehind(const std::vector<Download>& downloads) const;
  // The same by use.
  std::vector<bool> UsesBehind(const std::vector<Download>& downloads) const;

 private:
  class Tracer;

  // Stands for all program-scope variables, which any kernel of such a program may read and write.
  static constexpr uint64_t kVariables = UINT64_MAX;

  static bool HasVariables(const UseRecord* use);
  static bool IsMemory(const flow::Operand& operand);
  bool Writes(const flow::Step& step, size_t operand) const;

  const Recording* recording_;
  const flow::Flow* flow_;
  const TraceRules* rules_;
  RandomInputs inputs_;
  std::vector<Download> downloads_;
  std::map<uint64_t, uint64_t> exposed_bytes_;
  uint64_t zero_copy_results_ = 0;
  std::vector<uint64_t> lineages_;
  std::vector<bool> overwrites_;  // by step, whether it replaces all of a memory
  CommandLinks links_;
  uint64_t launches_ = 0;
  std::set<uint64_t> configurations_, takers_of_unwritten_;
  std::map<uint64_t, uint64_t> unwritten_;
};

}  // namespace clgate
