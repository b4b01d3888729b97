#include "recorder/flow_log.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "recorder/recorder.hpp"
#include "store/blob_name.hpp"

namespace clgate::recorder {
namespace {

using flow::Step;

// Past this many steps, only downloads are logged.
constexpr uint64_t kMostSteps = 1'000'000;
// The first transfer of each memory may use all the room for contents, and later ones this part.
constexpr uint64_t kPartsForLaterTransfers = 4;
// Smaller contents are kept each time, so that the list of digests stays short.
constexpr uint64_t kLeastSharedBytes = 4096;

// Queues mostly run in order, so after this many transfers that have not ended, no later one has.
constexpr size_t kMostUnended = 256;

// A program may free the memory of a transfer that it never waits for.
bool IsMapped(const HostPart& host) {
  const char* const page =
      host.first() - reinterpret_cast<uintptr_t>(host.first()) % static_cast<size_t>(getpagesize());
  return msync(const_cast<char*>(page), static_cast<size_t>(host.end() - page), MS_ASYNC) == 0;
}

// `packed` holds the data where it is not contiguous.
std::string_view DataOf(const HostPart& host, std::string& packed) {
  if (host.box.is_contiguous()) return {host.first(), host.box.bytes()};
  host.box.ForEachPart(
      [&](uint64_t offset, uint64_t bytes) { packed.append(host.start + offset, bytes); });
  return packed;
}

std::string DigestOf(const HostPart& host) {
  std::string packed;
  return BlobName(DataOf(host, packed));
}

Step StepOf(Step::Kind kind, const DevicePart& device, const HostPart& host) {
  return {.kind = kind,
          .operands = {{.box = device.box}},
          .thread = ThisThread(),
          .host = reinterpret_cast<uintptr_t>(host.first())};
}

}  // namespace

std::shared_ptr<FlowMemory> FlowLog::Create(Step::Kind kind, uint64_t bytes,
                                            std::vector<uint64_t> image) {
  Add({kind, {{.box = {++memories_, 0, bytes}}}, std::move(image)});
  return std::make_shared<FlowMemory>(FlowMemory{memories_, bytes});
}

void FlowLog::Add(const Step& step) {
  if (step.kind < Step::Kind::kContent) {
    store_->ledger().flow.is_cut |= steps_ >= kMostSteps;
    if (steps_ >= kMostSteps && !step.is_download()) return;
    ++steps_;
  }
  head_.clear();
  flow::AppendHead(step, head_);
  if (step.kind == Step::Kind::kLaunch) {
    auto& [head, number] = launches_.at(std::hash<std::string>()(head_) % launches_.size());
    if (head == head_) {
      head_.clear();
      flow::AppendHead({.kind = Step::Kind::kRepeat, .earlier_step = number}, head_);
    } else {
      head = head_;
      number = steps_;
    }
  }
  store_->AppendToFlow(head_, step.content);
}

void FlowLog::Fill(const DevicePart& part, std::string_view pattern, cl_event event) {
  ++store_->ledger().counts[kCopies];
  Add({Step::Kind::kFill, {{.box = part.box, .value = pattern}}});
  AfterCommand(part.memory, event);
}

void FlowLog::Copy(const DevicePart& to, const DevicePart& from, cl_event event) {
  ++store_->ledger().counts[kCopies];
  BeforeCommand(from.memory);
  Add({Step::Kind::kCopy, {{.box = to.box}, {.box = from.box}}});
  AfterCommand(to.memory, event);
}

void FlowLog::AddWithData(Step step, const DevicePart& device, const HostPart& host,
                          bool is_upload) {
  std::string packed;
  const std::string_view data = DataOf(host, packed);
  const std::string digest = BlobName(data);
  step.digest = digest;
  const bool is_first =
      device.memory && !std::exchange(device.memory->has_kept.at(is_upload ? 0 : 1), true);
  const uint64_t room = store_->content_limit() / (is_first ? 1 : kPartsForLaterTransfers);
  if (is_upload && data.size() <= flow::kMostBytesOfStruct) {
    step.content = data;
  } else if (kept_bytes_ + data.size() <= room &&
             (data.size() < kLeastSharedBytes || kept_.insert(digest).second)) {
    step.content = data;
    kept_bytes_ += data.size();
  }
  Add(step);
}

// Data that the host writes in place has no address of the program's own.
void FlowLog::AddUpload(const DevicePart& device, const HostPart& host, bool is_in_place) {
  Step step = StepOf(Step::Kind::kUpload, device, host);
  if (is_in_place) step.host = 0;
  AddWithData(std::move(step), device, host, /*is_upload=*/true);
  // The next look at watched memory must not take this data for a further upload.
  if (device.memory) device.memory->waits_at_look = waits_;
}

void FlowLog::NoteHostArray(const DevicePart& device, const HostPart& host, bool is_input) {
  if (host.box.is_contiguous())
    host_arrays_.Add({host.first(), host.box.bytes()}, {device.box, is_input});
}

void FlowLog::Defer(const Step& step, const DevicePart& device, const HostPart& host,
                    cl_event event) {
  const bool is_view = step.kind == Step::Kind::kView;
  if (!is_view) Add(step);
  DriverOf(event).clRetainEvent(event);
  const bool is_mapped = step.is_download() && step.sizes.empty();
  pending_at_.emplace(
      host.first(), pending_.insert(pending_.end(), {event, step.kind, is_view ? 0 : steps_, device,
                                                     host, is_mapped}));
}

void FlowLog::Drop(const char* address, const std::function<bool(const Pending&)>& is_dropped) {
  for (auto [entry, end] = pending_at_.equal_range(address); entry != end;) {
    if (!is_dropped(*entry->second)) {
      ++entry;
      continue;
    }
    DriverOf(entry->second->event).clReleaseEvent(entry->second->event);
    pending_.erase(entry->second);
    entry = pending_at_.erase(entry);
  }
}

bool FlowLog::HasPendingIn(const HostPart& host) const {
  const auto after = pending_at_.lower_bound(host.end());
  return after != pending_at_.begin() &&
         std::less<>()(host.first(), std::prev(after)->second->host.end());
}

void FlowLog::Upload(const DevicePart& to, const HostPart& from, cl_event event) {
  if (from.box.bytes() == 0) return;
  // An upload may send what an earlier download has yet to bring.
  if (event != nullptr && steps_ < kMostSteps && HasPendingIn(from))
    return Defer(StepOf(Step::Kind::kUpload, to, from), to, from, event);
  AddUpload(to, from, /*is_in_place=*/false);
  NoteHostArray(to, from, /*is_input=*/true);
}

void FlowLog::Read(const DevicePart& from, const HostPart& to, cl_event event) {
  Step step = StepOf(Step::Kind::kDownload, from, to);
  step.sizes.resize(flow::kKindsOfReadEffect);
  if (const std::optional<HostArrays::Array> array = host_arrays_.TakeOverwritten(to.start)) {
    const flow::Box& earlier = array->device;
    if (array->is_input) {
      step.sizes[flow::kOverwrittenInput] = earlier.bytes();
    } else if (earlier.memory != from.box.memory || earlier.offset != from.box.offset) {
      step.sizes[flow::kOverwrittenResult] = earlier.bytes();
    }
  }
  if (to.box.end() - to.box.offset != from.box.end() - from.box.offset)
    step.sizes[flow::kHostPitch] = to.box.row_pitch + to.box.slice_pitch;
  step.sizes[flow::kIsBlocking] = event == nullptr ? 1 : 0;
  Download(step, from, to, event);
  if (event == nullptr) NoteHostArray(from, to, /*is_input=*/false);
}

void FlowLog::Download(const Step& step, const DevicePart& from, const HostPart& to,
                       cl_event event) {
  if (to.box.bytes() == 0) return;
  BeforeCommand(from.memory);
  // A program that downloads its results from a memory does not also rely on seeing them.
  if (from.memory && from.memory->is_computed) StopWatching(*from.memory);
  // The host never sees data that is overwritten before it has waited.
  Drop(to.first(), [&](const Pending& pending) {
    return pending.step > 0 && pending.host.box.bytes() == to.box.bytes();
  });
  if (event == nullptr) return AddWithData(step, from, to, /*is_upload=*/false);
  awaiting_threads_.insert(step.thread);
  Defer(step, from, to, event);
}

void FlowLog::Map(const DevicePart& part, const HostPart& host, cl_map_flags flags,
                  cl_event event) {
  const bool writes = (flags & ~cl_map_flags{CL_MAP_READ}) != 0;
  Step step = StepOf(writes ? Step::Kind::kUpdate : Step::Kind::kDownload, part, host);
  if ((flags & CL_MAP_READ) != 0) Download(step, part, host, event);
  maps_.erase(host.start);  // of memory that was released while it was mapped
  if (!writes) return;
  WriteMap& map = maps_[host.start] = {part, host};
  if (flags != CL_MAP_WRITE || event != nullptr) return;
  step.digest = map.digest = DigestOf(host);
  Add(step);
  map.step = steps_;
}

void FlowLog::Unmap(const void* start) {
  const auto* const address = static_cast<const char*>(start);
  Drop(address,
       [](const Pending& pending) { return pending.step > 0 && !HasEnded(pending.event); });
  if (pending_at_.contains(address)) Collect();
  const auto map = maps_.extract(start);
  if (!map) return;
  const auto& [device, host, step, digest] = map.mapped();
  if (const Step ending{.kind = Step::Kind::kContent, .earlier_step = step}; step > 0)
    DigestOf(host) == digest ? AddWithData(ending, device, host, /*is_upload=*/false) : Add(ending);
  AddUpload(device, host, /*is_in_place=*/true);
  if (device.memory && device.memory->host != nullptr)
    device.memory->watch.TakeAsSeen({device.memory->host, device.memory->bytes});
}

void FlowLog::Look(Step::Kind kind, const std::shared_ptr<FlowMemory>& memory) {
  const HostPart host{memory->host, {.row_bytes = memory->bytes}};
  if (!IsMapped(host)) return StopWatching(*memory);
  if (!memory->watch.HasChanged({memory->host, memory->bytes})) return;
  const DevicePart device{memory, {memory->number, 0, memory->bytes}};
  if (kind == Step::Kind::kUpload) return AddUpload(device, host, /*is_in_place=*/true);
  AddWithData(StepOf(kind, device, host), device, host, /*is_upload=*/false);
}

void FlowLog::BeforeCommand(const std::shared_ptr<FlowMemory>& memory) {
  if (!memory || memory->host == nullptr || std::exchange(memory->waits_at_look, waits_) == waits_)
    return;
  if (!pending_at_.contains(memory->host)) Look(Step::Kind::kUpload, memory);
}

void FlowLog::AfterCommand(const std::shared_ptr<FlowMemory>& memory, cl_event event,
                           bool is_upload) {
  if (!memory || memory->host == nullptr) return;
  memory->is_computed |= !is_upload;
  Drop(memory->host, [&](const Pending& pending) {
    return pending.step == 0 && pending.device.memory == memory;
  });
  Defer({Step::Kind::kView}, {memory}, {memory->host, {.row_bytes = memory->bytes}}, event);
}

void FlowLog::Watch(const std::shared_ptr<FlowMemory>& memory, const void* host) {
  if (steps_ < kMostSteps) Add({Step::Kind::kWatch, {{.box = {memory->number}}}});
  memory->host = static_cast<const char*>(host);
  Look(Step::Kind::kUpload, memory);
  memory->waits_at_look = UINT64_MAX;  // the program may yet fill it
}

void FlowLog::StopWatching(FlowMemory& memory) {
  Drop(std::exchange(memory.host, nullptr), [&](const Pending& pending) {
    return pending.step == 0 && pending.device.memory.get() == &memory;
  });
}

void FlowLog::Wait() {
  if (steps_ < kMostSteps && !awaiting_threads_.contains(ThisThread()))
    Add({.kind = Step::Kind::kWait, .thread = ThisThread()});
}

void FlowLog::Collect() {
  ++waits_;
  awaiting_threads_.erase(ThisThread());
  std::vector<Pending> arrived;
  size_t unended = 0;
  for (auto next = pending_.begin(); next != pending_.end() && unended < kMostUnended;) {
    const Pending& pending = *next++;
    if (!HasEnded(pending.event)) {
      ++unended;
      continue;
    }
    arrived.push_back(pending);
    Drop(arrived.back().host.first(),
         [&pending](const Pending& other) { return &other == &pending; });
  }
  for (const auto& [event, kind, step, device, host, is_mapped] : arrived) {
    if (kind == Step::Kind::kView) {
      if (device.memory->host != nullptr) Look(kind, device.memory);
    } else if (IsMapped(host)) {
      AddWithData({.kind = Step::Kind::kContent, .earlier_step = step}, device, host,
                  kind == Step::Kind::kUpload);
      if (!is_mapped) NoteHostArray(device, host, kind == Step::Kind::kUpload);
    }
  }
}

}  // namespace clgate::recorder
