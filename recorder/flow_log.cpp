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
// Large watched memory that stays the same for this many looks is only an input, or has a copy on
// the device. Looking at it after every wait would take longer than the program does.
constexpr size_t kMostIdleLooks = 16;
constexpr uint64_t kLargeBytes = uint64_t{1} << 20U;

// A program may free the memory of a transfer that it never waits for.
bool IsMapped(const HostPart& host) {
  const char* const first = host.start + host.box.offset;
  const size_t lead = reinterpret_cast<uintptr_t>(first) % static_cast<size_t>(getpagesize());
  return msync(const_cast<char*>(first - lead), lead + host.box.end() - host.box.offset,
               MS_ASYNC) == 0;
}

bool Overlap(const HostPart& a, const HostPart& b) {
  return std::less<>()(a.start + a.box.offset, b.start + b.box.end()) &&
         std::less<>()(b.start + b.box.offset, a.start + a.box.end());
}

Step StepOf(Step::Kind kind, const DevicePart& device, const HostPart& host) {
  return {.kind = kind,
          .operands = {{.box = device.box}},
          .thread = ThisThread(),
          .host = reinterpret_cast<uintptr_t>(host.start) + host.box.offset};
}

}  // namespace

std::shared_ptr<FlowMemory> FlowLog::Create(Step::Kind kind, uint64_t bytes,
                                            std::vector<uint64_t> image) {
  Add({kind, {{.box = {++memories_, 0, bytes}}}, std::move(image)});
  return std::make_shared<FlowMemory>(FlowMemory{memories_, bytes});
}

void FlowLog::Add(const Step& step) {
  if (step.kind != Step::Kind::kContent) {
    store_->ledger().flow.is_cut |= steps_ >= kMostSteps;
    if (steps_ >= kMostSteps && !step.is_download()) return;
    ++steps_;
  }
  head_.clear();
  flow::AppendHead(step, head_);
  store_->AppendToFlow(head_, step.content);
}

void FlowLog::Fill(const DevicePart& part, std::string_view pattern, cl_event event) {
  Add({Step::Kind::kFill, {{.box = part.box, .value = pattern}}});
  AfterCommand(part.memory, event);
}

void FlowLog::Copy(const DevicePart& to, const DevicePart& from, cl_event event) {
  BeforeCommand(from.memory);
  Add({Step::Kind::kCopy, {{.box = to.box}, {.box = from.box}}});
  AfterCommand(to.memory, event);
}

void FlowLog::AddWithData(Step step, const DevicePart& device, const HostPart& host,
                          bool is_upload) {
  std::string packed;
  std::string_view data(host.start + host.box.offset, host.box.bytes());
  if (!host.box.is_contiguous()) {
    host.box.ForEachPart(
        [&](uint64_t offset, uint64_t bytes) { packed.append(host.start + offset, bytes); });
    data = packed;
  }
  const std::string digest = BlobName(data);
  step.digest = digest;
  const bool is_first =
      device.memory && !std::exchange(device.memory->has_kept.at(is_upload ? 0 : 1), true);
  const uint64_t room = store_->content_limit() / (is_first ? 1 : kPartsForLaterTransfers);
  if (kept_bytes_ + data.size() <= room &&
      (data.size() < kLeastSharedBytes || kept_.insert(digest).second)) {
    step.content = data;
    kept_bytes_ += data.size();
  }
  Add(step);
}

void FlowLog::Defer(Step::Kind kind, const DevicePart& device, const HostPart& host,
                    cl_event event) {
  if (kind != Step::Kind::kView) Add(StepOf(kind, device, host));
  DriverOf(event).clRetainEvent(event);
  pending_.push_back({event, kind, kind == Step::Kind::kView ? 0 : steps_, device, host});
}

void FlowLog::Drop(const std::function<bool(const Pending&)>& is_dropped) {
  std::erase_if(pending_, [&](const Pending& pending) {
    if (!is_dropped(pending)) return false;
    DriverOf(pending.event).clReleaseEvent(pending.event);
    return true;
  });
}

void FlowLog::Upload(const DevicePart& to, const HostPart& from, cl_event event) {
  if (from.box.bytes() == 0 || steps_ >= kMostSteps) return;
  // An upload may send what an earlier download has yet to bring.
  const auto feeds = [&](const Pending& pending) {
    return pending.kind != Step::Kind::kUpload && Overlap(pending.host, from);
  };
  if (event != nullptr && std::ranges::any_of(pending_, feeds))
    return Defer(Step::Kind::kUpload, to, from, event);
  AddWithData(StepOf(Step::Kind::kUpload, to, from), to, from, /*is_upload=*/true);
  // The next look at watched memory must not take this data for a further upload.
  if (to.memory) to.memory->waits_at_look = waits_;
}

void FlowLog::Download(Step::Kind kind, const DevicePart& from, const HostPart& to,
                       cl_event event) {
  if (to.box.bytes() == 0) return;
  if (from.memory) StopWatching(*from.memory);
  // The host never sees data that is overwritten before it has waited.
  Drop([&](const Pending& pending) {
    return pending.host.start + pending.host.box.offset == to.start + to.box.offset &&
           pending.host.box.bytes() == to.box.bytes() && pending.step > 0;
  });
  if (event != nullptr) return Defer(kind, from, to, event);
  AddWithData(StepOf(kind, from, to), from, to, /*is_upload=*/false);
}

void FlowLog::Unmap(const void* start) {
  Drop([&](const Pending& pending) {
    return pending.host.start == start && pending.step > 0 && !HasEnded(pending.event);
  });
  if (!pending_.empty()) Collect();
  const auto map = maps_.find(start);
  if (map == maps_.end()) return;
  const auto [device, host] = maps_.extract(map).mapped();
  Upload(device, host, nullptr);
}

void FlowLog::Look(Step::Kind kind, const std::shared_ptr<FlowMemory>& memory) {
  const HostPart host{memory->host, {.row_bytes = memory->bytes}};
  if (!IsMapped(host)) return StopWatching(*memory);
  const std::string digest = BlobName({memory->host, memory->bytes});
  if (std::exchange(memory->digest, digest) == digest) {
    if (++memory->idle_looks >= kMostIdleLooks && memory->bytes > kLargeBytes)
      StopWatching(*memory);
    return;
  }
  memory->idle_looks = 0;
  const DevicePart device{memory, {memory->number, 0, memory->bytes}};
  AddWithData(StepOf(kind, device, host), device, host, kind == Step::Kind::kUpload);
}

void FlowLog::BeforeCommand(const std::shared_ptr<FlowMemory>& memory) {
  if (!memory || memory->host == nullptr || std::exchange(memory->waits_at_look, waits_) == waits_)
    return;
  const auto is_busy = [&](const Pending& pending) { return pending.device.memory == memory; };
  if (std::ranges::none_of(pending_, is_busy)) Look(Step::Kind::kUpload, memory);
}

void FlowLog::AfterCommand(const std::shared_ptr<FlowMemory>& memory, cl_event event) {
  if (!memory || memory->host == nullptr) return;
  Drop(
      [&](const Pending& pending) { return pending.step == 0 && pending.device.memory == memory; });
  Defer(Step::Kind::kView, {memory}, {memory->host, {.row_bytes = memory->bytes}}, event);
}

void FlowLog::Watch(const std::shared_ptr<FlowMemory>& memory, const void* host) {
  memory->host = static_cast<const char*>(host);
  Look(Step::Kind::kUpload, memory);
}

void FlowLog::StopWatching(FlowMemory& memory) {
  if (std::exchange(memory.host, nullptr) == nullptr) return;
  Drop([&](const Pending& pending) {
    return pending.step == 0 && pending.device.memory.get() == &memory;
  });
}

void FlowLog::Collect() {
  ++waits_;
  const auto ended =
      std::stable_partition(pending_.begin(), pending_.end(),
                            [](const Pending& pending) { return !HasEnded(pending.event); });
  const std::vector<Pending> arrived(ended, pending_.end());
  pending_.erase(ended, pending_.end());
  for (const auto& [event, kind, step, device, host] : arrived) {
    DriverOf(event).clReleaseEvent(event);
    if (kind == Step::Kind::kView) {
      if (device.memory->host != nullptr) Look(kind, device.memory);
    } else if (IsMapped(host)) {
      AddWithData({.kind = Step::Kind::kContent, .earlier_step = step}, device, host,
                  kind == Step::Kind::kUpload);
    }
  }
}

}  // namespace clgate::recorder
