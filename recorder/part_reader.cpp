#include "recorder/part_reader.hpp"

#include <algorithm>

#include "recorder/recorder.hpp"

namespace clgate::recorder {
namespace {

constexpr size_t kBytesOfPart = size_t{2} << 20U;

}  // namespace

PartReader::PartReader(cl_command_queue queue, Recorder& recorder)
    : queue_(queue),
      recorder_(&recorder),
      buffer_(DriverOf(queue).clCreateBuffer(
          Info<cl_context, &cl_icd_dispatch::clGetCommandQueueInfo>(queue, CL_QUEUE_CONTEXT),
          CL_MEM_ALLOC_HOST_PTR, 2 * kBytesOfPart, nullptr, nullptr)) {
  if (buffer_ == nullptr) return;
  cl_event mapped = nullptr;
  parts_ = static_cast<char*>(DriverOf(queue).clEnqueueMapBuffer(
      queue, buffer_, CL_FALSE, CL_MAP_WRITE, 0, 2 * kBytesOfPart, 0, nullptr, &mapped, nullptr));
  Await(mapped);
}

PartReader::~PartReader() {
  cl_event unmapped = nullptr;
  if (parts_ != nullptr)
    DriverOf(queue_).clEnqueueUnmapMemObject(queue_, buffer_, parts_, 0, nullptr, &unmapped);
  Await(unmapped);
  if (buffer_ != nullptr) DriverOf(queue_).clReleaseMemObject(buffer_);
}

// The driver's thread may be in a destructor callback, which takes the mutex.
void PartReader::Await(cl_event event) const {
  if (event == nullptr) return;
  const Unlocked unlocked(*recorder_);
  DriverOf(event).clWaitForEvents(1, &event);
  DriverOf(event).clReleaseEvent(event);
}

bool PartReader::Read(const Region& region,
                      const std::function<void(std::string_view)>& take) const {
  const auto part_at = [&](size_t done) {
    return std::span(parts_ + done % (2 * kBytesOfPart),
                     std::min(kBytesOfPart, region.record.bytes - done));
  };
  const auto start = [&](size_t done) {
    Region piece = region;
    piece.offset += done;
    piece.record.bytes = part_at(done).size();
    cl_event read = StartReading(queue_, piece, {}, part_at(done).data());
    DriverOf(queue_).clFlush(queue_);
    return read;
  };
  // It ends any read before its memory goes, also when `take` throws.
  const auto await = [this](cl_event event) { Await(event); };
  std::unique_ptr<_cl_event, decltype(await)> read(parts_ != nullptr ? start(0) : nullptr, await);
  for (size_t done = 0; done < region.record.bytes; done += kBytesOfPart) {
    if (!read) return false;
    read.reset();
    if (done + kBytesOfPart < region.record.bytes) read.reset(start(done + kBytesOfPart));
    take({part_at(done).data(), part_at(done).size()});
  }
  return true;
}

}  // namespace clgate::recorder
