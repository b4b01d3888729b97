#include "recorder/part_reader.hpp"

#include <algorithm>

#include "recorder/recorder.hpp"

namespace clgate::recorder {

PartReader::PartReader(cl_command_queue queue, Recorder& recorder)
    : queue_(queue),
      recorder_(&recorder),
      buffer_(DriverOf(queue).clCreateBuffer(
          Info<cl_context, &cl_icd_dispatch::clGetCommandQueueInfo>(queue, CL_QUEUE_CONTEXT),
          CL_MEM_ALLOC_HOST_PTR, 2 * kBytesOfBlobBlock, nullptr, nullptr)) {
  if (buffer_ == nullptr) return;
  cl_event mapped = nullptr;
  parts_ = static_cast<char*>(
      DriverOf(queue).clEnqueueMapBuffer(queue, buffer_, CL_FALSE, CL_MAP_WRITE, 0,
                                         2 * kBytesOfBlobBlock, 0, nullptr, &mapped, nullptr));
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
bool PartReader::Await(cl_event event) const {
  if (event == nullptr) return false;
  const Unlocked unlocked(*recorder_);
  const cl_int status = DriverOf(event).clWaitForEvents(1, &event);
  DriverOf(event).clReleaseEvent(event);
  return status == CL_SUCCESS;
}

bool PartReader::Read(const Region& region, const std::vector<size_t>& blocks,
                      const BlockSource::Take& take) const {
  if (blocks.empty()) return true;
  const auto room_for = [&](size_t i) {
    return std::span(parts_ + i % 2 * kBytesOfBlobBlock,
                     BlockSource{region.record.bytes}.BytesOf(blocks[i]));
  };
  const auto start = [&](size_t i) {
    Region piece = region;
    piece.offset += blocks[i] * kBytesOfBlobBlock;
    piece.record.bytes = room_for(i).size();
    cl_event read = StartReading(queue_, piece, {}, room_for(i).data());
    DriverOf(queue_).clFlush(queue_);
    return read;
  };
  // It ends any read before its memory goes, also when `take` throws.
  const auto await = [this](cl_event event) { Await(event); };
  std::unique_ptr<_cl_event, decltype(await)> read(parts_ != nullptr ? start(0) : nullptr, await);
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (!Await(read.release())) return false;
    if (i + 1 < blocks.size()) read.reset(start(i + 1));
    take(blocks[i], {room_for(i).data(), room_for(i).size()});
  }
  return true;
}

}  // namespace clgate::recorder
