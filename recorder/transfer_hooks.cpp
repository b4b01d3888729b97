// Counts the bytes that move between the host and the device, and keeps the last downloads.

#include <algorithm>
#include <cstring>

#include "recorder/recorder.hpp"

namespace clgate::recorder {
namespace {

using Table = cl_icd_dispatch;

// `data` is null where it is not there yet, or not in one piece.
void NoteDownload(Recorder& recorder, const void* buffer, const void* data, size_t bytes) {
  auto& downloads = recorder.store().ledger().downloads;
  const auto key = reinterpret_cast<uintptr_t>(buffer);
  const uint64_t last = std::ranges::max_element(downloads, {}, &Download::number)->number;
  auto* slot = std::ranges::find(downloads, key, &Download::buffer);
  if (slot == downloads.end()) slot = std::ranges::min_element(downloads, {}, &Download::number);
  slot->buffer = key;
  slot->number = last + 1;
  slot->bytes = bytes;
  slot->is_known = data != nullptr;
  if (data == nullptr) return;
  const size_t blocks = (bytes + Download::kBlockBytes - 1) / Download::kBlockBytes;
  for (size_t i = 0; i < std::min(blocks, Download::kMostBlocks); ++i) {
    const size_t block =
        bytes > slot->content.size() ? i * (blocks - 1) / Download::kMostBlocks : i;
    const size_t start = block * Download::kBlockBytes;
    std::memcpy(&slot->content.at(i * Download::kBlockBytes),
                static_cast<const char*>(data) + start,
                std::min(Download::kBlockBytes, bytes - start));
  }
}

void NoteTransfer(Recorder& recorder, Count direction, size_t bytes, cl_bool is_blocking) {
  recorder.Count(direction, bytes);
  if (is_blocking != CL_FALSE) recorder.NoteWait();
}

// A map counts as the transfers that it stands for, whether or not this device needs them.
void NoteMap(Recorder& recorder, const void* buffer, const void* data, cl_map_flags flags,
             size_t bytes, cl_bool is_blocking) {
  const bool reads = (flags & CL_MAP_READ) != 0;
  if ((flags & ~cl_map_flags{CL_MAP_READ}) != 0) recorder.Count(kBytesToDevice, bytes);
  if (reads) NoteDownload(recorder, buffer, is_blocking != CL_FALSE ? data : nullptr, bytes);
  NoteTransfer(recorder, kBytesFromDevice, reads ? bytes : 0, is_blocking);
}

size_t Volume(const size_t* sizes) { return sizes[0] * sizes[1] * sizes[2]; }

size_t ImageBytes(cl_mem image, const size_t* pixels) {
  return Volume(pixels) * Info<size_t, &Table::clGetImageInfo>(image, CL_IMAGE_ELEMENT_SIZE);
}

template <Count kDirection>
void NoteCopy(Recorder& recorder, const void* buffer, const void* data, size_t bytes,
              cl_bool is_blocking) {
  if (kDirection == kBytesFromDevice)
    NoteDownload(recorder, buffer, is_blocking != CL_FALSE ? data : nullptr, bytes);
  NoteTransfer(recorder, kDirection, bytes, is_blocking);
}

template <Count kDirection, auto kBuffer, auto kBox, auto kImage>
void HookDirection(Table& table) {
  After<kBuffer>(table, [](Recorder& recorder, cl_int, cl_command_queue, cl_mem buffer,
                           cl_bool is_blocking, size_t, size_t bytes, const void* data, auto...) {
    NoteCopy<kDirection>(recorder, buffer, data, bytes, is_blocking);
  });
  After<kBox>(table,
              [](Recorder& recorder, cl_int, cl_command_queue, cl_mem buffer, cl_bool is_blocking,
                 const size_t*, const size_t*, const size_t* box, auto...) {
                NoteCopy<kDirection>(recorder, buffer, nullptr, Volume(box), is_blocking);
              });
  After<kImage>(table, [](Recorder& recorder, cl_int, cl_command_queue, cl_mem image,
                          cl_bool is_blocking, const size_t*, const size_t* pixels, auto...) {
    NoteCopy<kDirection>(recorder, image, nullptr, ImageBytes(image, pixels), is_blocking);
  });
}

}  // namespace

void HookTransfers(Table& table) {
  HookDirection<kBytesToDevice, &Table::clEnqueueWriteBuffer, &Table::clEnqueueWriteBufferRect,
                &Table::clEnqueueWriteImage>(table);
  HookDirection<kBytesFromDevice, &Table::clEnqueueReadBuffer, &Table::clEnqueueReadBufferRect,
                &Table::clEnqueueReadImage>(table);
  After<&Table::clEnqueueMapBuffer>(
      table, [](Recorder& recorder, void* data, cl_command_queue, cl_mem buffer,
                cl_bool is_blocking, cl_map_flags flags, size_t, size_t bytes,
                auto...) { NoteMap(recorder, buffer, data, flags, bytes, is_blocking); });
  After<&Table::clEnqueueMapImage>(
      table, [](Recorder& recorder, void*, cl_command_queue, cl_mem image, cl_bool is_blocking,
                cl_map_flags flags, const size_t*, const size_t* pixels, auto...) {
        NoteMap(recorder, image, nullptr, flags, ImageBytes(image, pixels), is_blocking);
      });
  After<&Table::clEnqueueSVMMap>(
      table, [](Recorder& recorder, cl_int, cl_command_queue, cl_bool is_blocking,
                cl_map_flags flags, void* data, size_t bytes,
                auto...) { NoteMap(recorder, data, data, flags, bytes, is_blocking); });
  After<&Table::clEnqueueSVMMemcpy>(table, [](Recorder& recorder, cl_int, cl_command_queue,
                                              cl_bool is_blocking, void* to, const void* from,
                                              size_t bytes, auto...) {
    const bool is_to_svm = recorder.objects().SvmBlockOf(to).first != nullptr;
    const bool is_from_svm = recorder.objects().SvmBlockOf(from).first != nullptr;
    if (is_from_svm && !is_to_svm) {
      NoteCopy<kBytesFromDevice>(recorder, from, to, bytes, is_blocking);
    } else {
      NoteTransfer(recorder, kBytesToDevice, is_to_svm && !is_from_svm ? bytes : 0, is_blocking);
    }
  });
}

}  // namespace clgate::recorder
