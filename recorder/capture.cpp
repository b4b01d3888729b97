#include "recorder/capture.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <cstring>
#include <utility>

#include "protocol/image_names.hpp"
#include "recorder/boxes.hpp"
#include "recorder/device_hasher.hpp"
#include "recorder/part_reader.hpp"
#include "recorder/recorder.hpp"

namespace clgate::recorder {
namespace {

constexpr uint64_t kLargestHeldRegion = uint64_t{8} << 20U;
constexpr const char* kUnreadable = "the driver would not let its memory be read";

template <typename Handle>
Handle HandleIn(std::string_view bytes) {
  Handle handle = nullptr;
  std::memcpy(&handle, bytes.data(), sizeof(void*));
  return handle;
}

// They would point nowhere in a replay.
bool HoldsSvmPointer(std::string_view bytes, const Objects& objects) {
  if (objects.svm_blocks.empty()) return false;
  for (; bytes.size() >= sizeof(void*); bytes.remove_prefix(sizeof(void*))) {
    if (objects.SvmBlockOf(HandleIn<const void*>(bytes)).first != nullptr) return true;
  }
  return false;
}

ArgumentRecord SamplerRecord(cl_sampler sampler) {
  const auto ask = [&](cl_sampler_info name) {
    return Info<cl_uint, &cl_icd_dispatch::clGetSamplerInfo>(sampler, name);
  };
  ArgumentRecord record{.kind = ArgumentKind::kSampler,
                        .is_normalized = ask(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE};
  for (const auto& [name, code] : image_names::kAddressing) {
    if (code == ask(CL_SAMPLER_ADDRESSING_MODE)) record.addressing = name;
  }
  for (const auto& [name, code] : image_names::kFilters) {
    if (code == ask(CL_SAMPLER_FILTER_MODE)) record.filter = name;
  }
  return record;
}

std::string BinaryOf(cl_kernel kernel, cl_command_queue queue) {
  auto* const program =
      Info<cl_program, &cl_icd_dispatch::clGetKernelInfo>(kernel, CL_KERNEL_PROGRAM);
  const size_t count =
      Info<cl_uint, &cl_icd_dispatch::clGetProgramInfo>(program, CL_PROGRAM_NUM_DEVICES);
  const auto ask = [&](cl_program_info name, auto& values) {
    DriverOf(program).clGetProgramInfo(program, name, count * sizeof(void*), values.data(),
                                       nullptr);
  };
  std::vector<cl_device_id> devices(count);
  std::vector<size_t> sizes(count);
  ask(CL_PROGRAM_DEVICES, devices);
  ask(CL_PROGRAM_BINARY_SIZES, sizes);
  std::vector<std::string> binaries(count);
  std::vector<char*> places(count);
  for (size_t i = 0; i < count; ++i) places[i] = binaries[i].assign(sizes[i], '\0').data();
  ask(CL_PROGRAM_BINARIES, places);
  const auto own = std::ranges::find(
      devices, Info<cl_device_id, &cl_icd_dispatch::clGetCommandQueueInfo>(queue, CL_QUEUE_DEVICE));
  return count == 0 ? "" : binaries[static_cast<size_t>(own - devices.begin()) % count];
}

}  // namespace

Capture::Capture(LaunchRecord launch, cl_command_queue queue, cl_kernel kernel,
                 const KernelFacts& facts, Recorder& recorder)
    : record_(std::move(launch)),
      queue_(queue),
      program_(facts.program),
      may_wait_(recorder.objects().MayWaitForCommands()) {
  DescribeArguments(facts.arguments, recorder.objects());
  if (bytes() > recorder.store().limit()) MarkOverLimit(recorder.store());
  if (record_.not_replayable_reason.empty() && program_->is_opaque()) {
    std::string binary = BinaryOf(kernel, queue);
    if (binary.empty()) MarkNotReplayable("the driver gives neither a source nor a binary of it");
    program_ = std::make_shared<ProgramFiles>(ProgramFiles::FromBinary(std::move(binary), ""));
  }
  if (!record_.not_replayable_reason.empty()) regions_.clear();
}

Capture::~Capture() {
  for (cl_event read : reads_) DriverOf(read).clReleaseEvent(read);
  if (was_launched()) DriverOf(launch_).clReleaseEvent(launch_);
}

void Capture::MarkNotReplayable(const char* not_replayable_reason) {
  if (not_replayable_reason != nullptr && record_.not_replayable_reason.empty())
    record_.not_replayable_reason = not_replayable_reason;
}

void Capture::DescribeArguments(const std::vector<KernelArgument>& arguments,
                                const Objects& objects) {
  std::vector<std::pair<size_t, Region>> regions;
  for (const KernelArgument& argument : arguments) {
    const size_t index = record_.arguments.size();
    ArgumentRecord& record = record_.arguments.emplace_back(ArgumentRecord{argument.kind});
    MarkNotReplayable(argument.not_replayable_reason);
    if (!record_.not_replayable_reason.empty()) return;
    if (argument.kind == ArgumentKind::kUnset) {
      MarkNotReplayable("an extension has set one of its arguments");
    } else if (argument.kind == ArgumentKind::kLocal) {
      record.size = argument.size;
    } else if (argument.kind == ArgumentKind::kSampler) {
      record = SamplerRecord(HandleIn<cl_sampler>(argument.bytes));
    } else if (argument.kind == ArgumentKind::kValue) {
      record.value = boost::algorithm::hex_lower(argument.bytes);
      if (HoldsSvmPointer(argument.bytes, objects))
        MarkNotReplayable("a value of it holds an SVM pointer");
    } else if (argument.is_svm) {
      const auto* const pointer = HandleIn<const char*>(argument.bytes);
      const auto [start, bytes] = objects.SvmBlockOf(pointer);
      if (start == nullptr) return MarkNotReplayable("it takes a pointer to the host's own memory");
      record.offset = static_cast<size_t>(pointer - start);
      record.size = bytes - record.offset;
      regions.emplace_back(
          index, Region{.block = start,
                        .record = {bytes, "svm"},
                        .is_usm = objects.svm_blocks.at(start).kind != SvmBlock::Kind::kSvm});
    } else if (argument.kind == ArgumentKind::kMemory) {
      const Region& region =
          regions.emplace_back(index, Region::Of(HandleIn<cl_mem>(argument.bytes))).second;
      MarkNotReplayable(region.not_replayable_reason);
      record.offset = region.offset;
      record.size = region.record.bytes;
      if (region.record.image.empty())
        record.image = ImageSizesOf(HandleIn<cl_mem>(argument.bytes));
    }
  }
  if (record_.not_replayable_reason.empty()) JoinRegions(regions);
}

// Arguments that overlap must still overlap in a replay.
void Capture::JoinRegions(const std::vector<std::pair<size_t, Region>>& by_argument) {
  for (auto [index, region] : by_argument) {
    for (size_t before = 0; std::exchange(before, region.record.bytes) != region.record.bytes;) {
      for (const auto& [other_index, other] : by_argument) {
        if (!region.Overlaps(other)) continue;
        const size_t end = std::max(region.end(), other.end());
        region.offset = std::min(region.offset, other.offset);
        region.record.bytes = end - region.offset;
      }
    }
    const auto known = std::ranges::find_if(
        regions_, [&wanted = region](const Region& other) { return other.Overlaps(wanted); });
    ArgumentRecord& argument = record_.arguments[index];
    argument.memory = static_cast<size_t>(known - regions_.begin());
    argument.offset -= region.offset;
    if (known == regions_.end()) regions_.push_back(std::move(region));
  }
}

uint64_t Capture::bytes() const {
  uint64_t sum = 0;
  for (const Region& region : regions_) sum += region.record.bytes;
  return sum;
}

void Capture::Read(const Events& waits, std::vector<std::string>& contents) {
  contents.resize(regions_.size());
  for (size_t i = 0; i < regions_.size(); ++i) {
    if (IsReadInParts(regions_[i])) continue;
    MakeRoom(contents[i], regions_[i].record.bytes);
    cl_event read = StartReading(queue_, regions_[i], waits, contents[i].data());
    if (read == nullptr) return MarkNotReplayable(kUnreadable);
    reads_.push_back(read);
  }
}

bool Capture::IsReadInParts(const Region& region) const {
  return may_wait_ && region.record.image.empty() && region.record.bytes > kLargestHeldRegion;
}

void Capture::StoreLargeRegions(Recorder& recorder, std::string MemoryRecord::*name) {
  std::optional<PartReader> reader;
  DeviceHasher hasher(queue_);
  for (Region& region : regions_) {
    if (!IsReadInParts(region)) continue;
    // Another thread has just made an event or a callback, for which a read might wait for ever.
    if (!recorder.objects().MayWaitForCommands()) return MarkNotReplayable(kUnreadable);
    if (!reader) reader.emplace(queue_, recorder);
    BlockSource data{region.record.bytes, [&](const auto& blocks, const auto& take) {
                       if (!reader->Read(region, blocks, take)) MarkNotReplayable(kUnreadable);
                     }};
    // A block that is not read again cannot be searched for pointers.
    if (recorder.objects().svm_blocks.empty()) {
      data.fingerprints = [&] {
        const Unlocked unlocked(recorder);
        return hasher.FingerprintsOf(region);
      };
    }
    StoreData(recorder, region.record, name, std::move(data));
  }
}

void Capture::StoreData(Recorder& recorder, MemoryRecord& memory, std::string MemoryRecord::*name,
                        BlockSource data) {
  if (!record_.not_replayable_reason.empty()) return;
  data.read = [&, read = data.read](const auto& blocks, const auto& take) {
    read(blocks, [&](size_t block, std::string_view content) {
      if (HoldsSvmPointer(content, recorder.objects()))
        MarkNotReplayable("its memory holds pointers into SVM");
      take(block, content);
    });
  };
  const std::optional<std::string> stored = recorder.store().AddData(data);
  if (!stored) return MarkOverLimit(recorder.store());
  memory.*name = *stored;
  if (name == &MemoryRecord::after && !memory.is_written()) {
    recorder.store().DropData(*stored);
  } else {
    stored_.push_back(*stored);
  }
}

void Capture::MarkOverLimit(Store& store) {
  MarkNotReplayable("there was no room for its data, which --record-limit gives");
  store.ledger().health.is_over_limit = true;
}

Events Capture::ReadBefore(const Events& waits) {
  Read(waits, before_);
  Events all = waits;
  all.insert(all.end(), reads_.begin(), reads_.end());
  return all;
}

void Capture::ReadAfter(cl_event launch) {
  DriverOf(launch).clRetainEvent(launch_ = launch);
  Read({launch}, after_);
  DriverOf(queue_).clFlush(queue_);
}

void Capture::Wait() const {
  for (cl_event read : reads_) DriverOf(read).clWaitForEvents(1, &read);
  if (was_launched()) DriverOf(launch_).clWaitForEvents(1, &launch_);
}

bool Capture::HasEnded() const {
  return std::ranges::all_of(reads_, recorder::HasEnded) &&
         (!was_launched() || recorder::HasEnded(launch_));
}

LaunchRecord Capture::Keep(Recorder& recorder) {
  const auto has_failed = [](cl_event event) {
    return Info<cl_int, &cl_icd_dispatch::clGetEventInfo>(event,
                                                          CL_EVENT_COMMAND_EXECUTION_STATUS) < 0;
  };
  if (has_failed(launch_) || std::ranges::any_of(reads_, has_failed))
    MarkNotReplayable("it failed in the program");
  for (size_t i = 0; i < regions_.size(); ++i) {
    MemoryRecord& memory = record_.memories.emplace_back(regions_[i].record);
    if (IsReadInParts(regions_[i])) continue;
    StoreData(recorder, memory, &MemoryRecord::before, BlockSource::Of(before_[i]));
    memory.after = memory.before;
    if (after_[i] != before_[i])
      StoreData(recorder, memory, &MemoryRecord::after, BlockSource::Of(after_[i]));
  }
  if (!record_.not_replayable_reason.empty()) {
    for (const std::string& name : stored_) recorder.store().DropData(name);
    return {.ordinal = record_.ordinal, .not_replayable_reason = record_.not_replayable_reason};
  }
  recorder.store().AddProgram(*program_);
  record_.program = program_->record;
  return std::move(record_);
}

}  // namespace clgate::recorder
