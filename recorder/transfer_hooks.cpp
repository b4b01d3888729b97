// Counts the bytes that move between the host and the device.

#include "recorder/recorder.hpp"

namespace clgate::recorder {
namespace {

using Table = cl_icd_dispatch;

void NoteTransfer(Recorder& recorder, Count direction, size_t bytes, cl_bool is_blocking) {
  recorder.Count(direction, bytes);
  if (is_blocking == CL_FALSE) return;
  recorder.Count(kWaits);
  recorder.Collect();
}

// A map counts as the transfers that it stands for, whether or not this device needs them.
void NoteMap(Recorder& recorder, cl_map_flags flags, size_t bytes, cl_bool is_blocking) {
  if ((flags & ~cl_map_flags{CL_MAP_READ}) != 0) recorder.Count(kBytesToDevice, bytes);
  NoteTransfer(recorder, kBytesFromDevice, (flags & CL_MAP_READ) != 0 ? bytes : 0, is_blocking);
}

size_t Volume(const size_t* sizes) { return sizes[0] * sizes[1] * sizes[2]; }

size_t ImageBytes(cl_mem image, const size_t* pixels) {
  return Volume(pixels) * Info<size_t, &Table::clGetImageInfo>(image, CL_IMAGE_ELEMENT_SIZE);
}

template <Count kDirection, auto kBuffer, auto kBox, auto kImage>
void HookDirection(Table& table) {
  After<kBuffer>(
      table, [](Recorder& recorder, cl_int, cl_command_queue, cl_mem, cl_bool is_blocking, size_t,
                size_t bytes, auto...) { NoteTransfer(recorder, kDirection, bytes, is_blocking); });
  After<kBox>(table, [](Recorder& recorder, cl_int, cl_command_queue, cl_mem, cl_bool is_blocking,
                        const size_t*, const size_t*, const size_t* box,
                        auto...) { NoteTransfer(recorder, kDirection, Volume(box), is_blocking); });
  After<kImage>(table, [](Recorder& recorder, cl_int, cl_command_queue, cl_mem image,
                          cl_bool is_blocking, const size_t*, const size_t* pixels, auto...) {
    NoteTransfer(recorder, kDirection, ImageBytes(image, pixels), is_blocking);
  });
}

}  // namespace

void HookTransfers(Table& table) {
  HookDirection<kBytesToDevice, &Table::clEnqueueWriteBuffer, &Table::clEnqueueWriteBufferRect,
                &Table::clEnqueueWriteImage>(table);
  HookDirection<kBytesFromDevice, &Table::clEnqueueReadBuffer, &Table::clEnqueueReadBufferRect,
                &Table::clEnqueueReadImage>(table);
  After<&Table::clEnqueueMapBuffer>(
      table, [](Recorder& recorder, void*, cl_command_queue, cl_mem, cl_bool is_blocking,
                cl_map_flags flags, size_t, size_t bytes,
                auto...) { NoteMap(recorder, flags, bytes, is_blocking); });
  After<&Table::clEnqueueMapImage>(
      table, [](Recorder& recorder, void*, cl_command_queue, cl_mem image, cl_bool is_blocking,
                cl_map_flags flags, const size_t*, const size_t* pixels,
                auto...) { NoteMap(recorder, flags, ImageBytes(image, pixels), is_blocking); });
  After<&Table::clEnqueueSVMMap>(
      table,
      [](Recorder& recorder, cl_int, cl_command_queue, cl_bool is_blocking, cl_map_flags flags,
         void*, size_t bytes, auto...) { NoteMap(recorder, flags, bytes, is_blocking); });
  After<&Table::clEnqueueSVMMemcpy>(
      table, [](Recorder& recorder, cl_int, cl_command_queue, cl_bool is_blocking, void* to,
                const void* from, size_t bytes, auto...) {
        const bool is_to_svm = recorder.objects().SvmBlockOf(to).first != nullptr;
        const bool is_from_svm = recorder.objects().SvmBlockOf(from).first != nullptr;
        NoteTransfer(recorder, is_to_svm ? kBytesToDevice : kBytesFromDevice,
                     is_to_svm != is_from_svm ? bytes : 0, is_blocking);
      });
}

}  // namespace clgate::recorder
