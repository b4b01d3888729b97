// The pass through a flow's steps that makes its Dataflow.

#include <algorithm>
#include <utility>

#include "gate/align/byte_ranges.hpp"
#include "gate/align/dataflow.hpp"
#include "gate/align/memory_types.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

using flow::Box;
using flow::Operand;

template <typename... Number>
uint64_t Combined(Number... numbers) {
  uint64_t hash = 1;
  ((hash = Mix(hash + static_cast<uint64_t>(numbers))), ...);
  return hash;
}

uint64_t HashOfPlace(const Box& box) {
  return box.is_contiguous()
             ? Combined(box.offset, box.bytes())
             : Combined(box.offset, box.row_bytes, box.rows, box.row_pitch, box.slices, box.end());
}

}  // namespace

class Dataflow::Tracer {
 public:
  Tracer(Dataflow& result, const TraceRules& rules) : result_(result), rules_(rules) {}

  void Take(size_t index, const flow::Step& step) {
    index_ = index;
    takes_unwritten_ = false;
    for (const Operand& operand : step.operands) CountWaits(operand.box.memory);
    step.kind == flow::Step::Kind::kLaunch ? Launch(step) : Move(step);
    if (takes_unwritten_)
      result_.takers_of_unwritten_.insert(
          Combined(result_.lineages_[index], step.program, step.operands.front().box.bytes()));
  }

  void Wait(uint64_t thread) { ++waits_[thread]; }

  void Finish() {
    for (Download& download : result_.downloads_)
      download.moment.after =
          launches_[result_.flow()[download.step].thread] - download.moment.before;
    for (const auto& [number, memory] : memories_) {
      if (!result_.flow().IsZeroCopy(number)) continue;
      CountWaits(number);
      result_.zero_copy_results_ += memory.influences.is_computed ? memory.bytes : 0;
      if (!memory.influences.is_computed) result_.exposed_bytes_[memory.lineage] = memory.bytes;
    }
  }

 private:
  // Exposes a memory's present state once for each wait that its threads have made since last time.
  void CountWaits(uint64_t number) {
    if (!result_.flow().IsZeroCopy(number)) return;
    const MemoryState& memory = memories_[number];
    for (auto& [thread, counted] : threads_[number]) {
      const uint64_t waits = waits_[thread] - std::exchange(counted, waits_[thread]);
      if (waits > 0 && memory.influences.is_computed)
        result_.exposed_bytes_[memory.lineage] += waits * memory.bytes;
    }
  }

  void NoteUser(uint64_t memory, uint64_t thread) {
    threads_[memory].try_emplace(thread, waits_[thread]);
  }

  void Move(const flow::Step& step) {
    if (step.kind == flow::Step::Kind::kUpload) NoteUser(step.box().memory, step.thread);
    MemoryState& memory = memories_[step.box().memory];
    if (step.kind == flow::Step::Kind::kCreate) memory.bytes = step.box().bytes();
    if (step.kind == flow::Step::Kind::kImport) memory.written.Add(step.box());
    if (step.kind == flow::Step::Kind::kUpload) {
      Upload(step);
      memory.uploaded = step.digest;
    }
    if (step.kind == flow::Step::Kind::kFill) {
      const uint64_t pattern = Hash(step.operands[0].value);
      result_.links_.Add(Combined(step.kind, memory.bytes),
                         Combined(pattern, HashOfPlace(step.box())));
      Write(step, pattern, 0, {.is_computed = true});
    }
    if (step.kind == flow::Step::Kind::kCopy) Copy(step);
    if (step.is_download()) Arrive(step, memory);
  }

  struct MemoryState {
    uint64_t bytes = 0;
    uint64_t lineage = 0;
    uint64_t writer = 0;  // the last, as `links` has it
    Influences influences = {};
    std::string_view uploaded = {};  // the digest of the last upload
    ByteRanges written = {};
    MemoryTypes types = {};
  };

  // `source` is a hash of the data, and `link` one of its kind.
  void Write(const flow::Step& step, uint64_t source, uint64_t link, const Influences& influences) {
    MemoryState& memory = memories_[step.box().memory];
    if (step.box().bytes() == memory.bytes) {
      result_.overwrites_[index_] = true;
      memory = {memory.bytes};
    }
    result_.lineages_[index_] = memory.lineage =
        Combined(step.kind, source, HashOfPlace(step.box()), memory.lineage);
    memory.writer = Combined(step.kind, link);
    memory.influences |= influences;
    memory.written.Add(step.box());
    if (step.kind == flow::Step::Kind::kUpload) memory.types.NoteUpload(step.box(), step.content);
  }

  void Upload(const flow::Step& step) {
    if (const auto input = result_.inputs_.find({index_, 0}); input != result_.inputs_.end()) {
      const auto [group, rank] = input->second;
      const uint64_t steady = Hash(rules_.randomness.SteadyPartOf(input->second, step.content));
      return Write(step, Combined(group, rank, steady), steady, {.is_random = true});
    }
    const auto earlier = downloaded_.find(step.digest);
    if (earlier == downloaded_.end())
      return Write(step, Hash(step.digest),
                   rules_.randomness.IsSteady(step.digest) ? Hash(step.digest) : 0, {});
    // Data that goes back where it has just come from changes nothing.
    const Download download = result_.downloads_[earlier->second];
    if (download.lineage == memories_[step.box().memory].lineage &&
        HashOfPlace(download.box) == HashOfPlace(step.box()))
      return;
    Write(step,
          rules_.randomness.IsSteady(step.digest)
              ? Hash(step.digest)
              : Combined(download.lineage, HashOfPlace(download.box)),
          0, download.influences);
    memories_[step.box().memory].types.NoteCopy(step.box(), download.type, /*is_typed=*/true);
  }

  void Copy(const flow::Step& step) {
    const Box& from = step.operands[1].box;
    const MemoryState& source = memories_[from.memory];
    NoteUnwritten(Combined(step.kind), from);
    const std::string type = source.types.Of(from);
    Influences influences = source.influences;
    influences.is_computed = true;
    const bool is_typed = source.types.IsTyped(from);
    result_.links_.Add(Combined(step.kind, source.writer),
                       Combined(HashOfPlace(from), HashOfPlace(step.box())));
    Write(step, Combined(source.lineage, HashOfPlace(from)), 0, influences);
    memories_[step.box().memory].types.NoteCopy(step.box(), type, is_typed);
  }

  void Arrive(const flow::Step& step, const MemoryState& memory) {
    // A view, or a map for writing, may show the host no more than its own data.
    if (step.digest.empty() || (step.kind != flow::Step::Kind::kDownload &&
                                (!memory.influences.is_computed || step.digest == memory.uploaded)))
      return;
    NoteUnwritten(Combined(flow::Step::Kind::kDownload), step.box());
    result_.links_.AddRange(Combined(flow::Step::Kind::kDownload, memory.writer), step.box().offset,
                            step.box().end());
    downloaded_[step.digest] = result_.downloads_.size();
    result_.downloads_.push_back({index_, step.box(), step.host, std::string(step.digest),
                                  step.content, memory.types.Of(step.box()), memory.lineage,
                                  memory.influences, step.kind == flow::Step::Kind::kView,
                                  step.kind == flow::Step::Kind::kView &&
                                      !threads_[step.box().memory].contains(step.thread)});
    result_.downloads_.back().launches = result_.launches_;
    result_.downloads_.back().moment.before = launches_[step.thread];
    if (step.kind != flow::Step::Kind::kView &&
        (memory.influences.is_computed || !result_.flow().IsZeroCopy(step.box().memory)))
      result_.exposed_bytes_[memory.lineage] += step.box().bytes();
    result_.downloads_.back().may_be_integer =
        memory.types.IntegersIn(step.box(), result_.recording());
  }

  void Launch(const flow::Step& step) {
    for (const Operand& operand : step.operands) NoteUser(operand.box.memory, step.thread);
    const UseRecord* const use = result_.UseOf(step);
    const std::string name = use != nullptr ? use->kernel : "";
    const bool is_shared = rules_.shared_kernels.contains({name, step.program});
    const uint64_t kernel = Combined(Hash(name), is_shared ? step.program : 0);
    ++result_.launches_;
    ++launches_[step.thread];
    uint64_t lineage = kernel, configuration = Combined(kernel, step.program);
    for (size_t i = 0; i < step.sizes.size(); ++i) {
      uint64_t& hash = 3 * i / step.sizes.size() == 1 ? configuration : lineage;
      hash = Combined(hash, step.sizes[i]);
    }
    result_.links_.Add(kernel, lineage);
    Influences influences = use != nullptr ? InfluencesOf(*use) : Influences();
    influences.is_edited = !is_shared;
    for (size_t i = 0; i < step.operands.size(); ++i) {
      const auto& [kind, box, value] = step.operands[i];
      if (IsMemory(step.operands[i])) {
        const MemoryState& memory = memories_[box.memory];
        lineage = Combined(lineage, memory.lineage, HashOfPlace(box), Hash(value));
        result_.links_.Add(Combined(kernel, i, memory.writer), box.offset);
        influences |= memory.influences;
        NoteUnwritten(Combined(Hash(name), i), box);
      } else if (const auto input = result_.inputs_.find({index_, i});
                 input != result_.inputs_.end()) {
        lineage = Combined(lineage, Hash(rules_.randomness.SteadyPartOf(input->second, value)));
        influences.is_random = true;
      } else {
        lineage = Combined(lineage, Hash(value));
        result_.links_.Add(Combined(kernel, i), Hash(value));
        configuration = Combined(configuration, box.bytes());
      }
    }
    if (HasVariables(use)) {
      MemoryState& variables = memories_[kVariables];
      variables.lineage = lineage = Combined(lineage, variables.lineage);
      influences |= variables.influences;
      variables.influences = influences;
    }
    result_.lineages_[index_] = lineage;
    result_.configurations_.insert(configuration);
    for (size_t i = 0; i < step.operands.size(); ++i) {
      if (!result_.Writes(step, i)) continue;
      const Box& box = step.operands[i].box;
      MemoryState& memory = memories_[box.memory];
      memory.lineage = Combined(lineage, i);
      memory.writer = Combined(kernel, i);
      memory.influences |= influences;
      memory.written.Add(box);
      memory.types.NoteLaunch(box, use, i);
    }
  }

  const Influences& InfluencesOf(const UseRecord& use) {
    if (!of_uses_.contains(&use)) {
      const bool is_unstable = std::ranges::any_of(use.samples, [](const LaunchRecord& sample) {
        return sample.ignores_order || !sample.check_fault.empty();
      });
      of_uses_[&use] = {.is_computed = true,
                        .is_unstable = is_unstable,
                        .is_accepted = rules_.is_accepted(use),
                        .coarsest_step = CoarsestStepOf(use),
                        .tolerance = rules_.tolerance_of(use)};
    }
    return of_uses_[&use];
  }

  void NoteUnwritten(uint64_t place, const Box& box) {
    const uint64_t bytes = box.memory == 0 ? 0 : memories_[box.memory].written.Lacks(box);
    result_.unwritten_[place] += bytes;
    takes_unwritten_ |= bytes > 0;
  }

  Dataflow& result_;
  const TraceRules& rules_;
  size_t index_ = 0;  // of the current step
  bool takes_unwritten_ = false;
  std::unordered_map<uint64_t, MemoryState> memories_;
  std::unordered_map<std::string_view, size_t> downloaded_;  // the latest, by digest
  std::map<const UseRecord*, Influences> of_uses_;
  // By memory, the threads that use it, each with the number of its waits that are counted.
  std::unordered_map<uint64_t, std::map<uint64_t, uint64_t>> threads_;
  std::unordered_map<uint64_t, uint64_t> launches_, waits_;  // so far, by thread
};

Dataflow::Dataflow(const Recording& recording, const flow::Flow& flow, const TraceRules& rules)
    : recording_(&recording),
      flow_(&flow),
      rules_(&rules),
      inputs_(rules.randomness.InputsOf(flow, recording)),
      lineages_(flow.size()),
      overwrites_(flow.size()) {
  Tracer tracer(*this, rules);
  auto wait = flow.waits().begin();
  for (size_t i = 0; i < flow.size(); ++i) {
    tracer.Take(i, flow[i]);
    for (; wait != flow.waits().end() && wait->steps <= i + 1; ++wait) tracer.Wait(wait->thread);
  }
  tracer.Finish();
  // A program that downloads its results from a memory seldom relies on seeing them too.
  std::set<uint64_t> downloaded;
  for (const Download& download : downloads_) {
    if (!download.is_view && download.influences.is_computed)
      downloaded.insert(download.box.memory);
  }
  std::erase_if(downloads_, [&](const Download& download) {
    return download.is_view && downloaded.contains(download.box.memory);
  });
  for (size_t i = 0; i < downloads_.size(); ++i) downloads_[i].position = i;
}

}  // namespace clgate
