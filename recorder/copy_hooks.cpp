// Logs the copies and fills that stay on the device.

#include "recorder/boxes.hpp"
#include "recorder/write_hooks.hpp"

namespace clgate::recorder {
namespace {

using Table = cl_icd_dispatch;

// The colour of a fill is four numbers, or one for a depth image.
size_t ColorBytes(cl_mem image) {
  return (ImageSizesOf(image).at(flow::kOrder) == CL_DEPTH ? 1 : 4) * sizeof(cl_float);
}

void HookFills(Table& table) {
  AroundWrite<&Table::clEnqueueFillBuffer>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem buffer, const void* pattern,
                size_t length, size_t offset, size_t bytes, auto...) {
        recorder.flow().Fill(recorder.objects().PartOf(buffer, {0, offset, bytes}),
                             {static_cast<const char*>(pattern), length}, event);
      });
  AroundWrite<&Table::clEnqueueFillImage>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem image, const void* color,
                const size_t* origin, const size_t* region, auto...) {
        recorder.flow().Fill(recorder.objects().PartOf(image, ImageBoxOf(image, origin, region)),
                             {static_cast<const char*>(color), ColorBytes(image)}, event);
      });
  AroundWrite<&Table::clEnqueueSVMMemFill>(
      table, [](Recorder& recorder, cl_int, cl_event event, void* start, const void* pattern,
                size_t length, size_t bytes, auto...) {
        recorder.flow().Fill(recorder.objects().SvmPartOf(start, bytes),
                             {static_cast<const char*>(pattern), length}, event);
      });
}

void NoteCopy(Recorder& recorder, cl_event event, cl_mem from, const flow::Box& source, cl_mem to,
              const flow::Box& target) {
  recorder.flow().Copy(recorder.objects().PartOf(to, target),
                       recorder.objects().PartOf(from, source), event);
}

}  // namespace

void HookCopies(Table& table) {
  HookFills(table);
  AroundWrite<&Table::clEnqueueCopyBuffer>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem from, cl_mem to, size_t source,
                size_t target, size_t bytes, auto...) {
        NoteCopy(recorder, event, from, {0, source, bytes}, to, {0, target, bytes});
      });
  AroundWrite<&Table::clEnqueueCopyBufferRect>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem from, cl_mem to,
                const size_t* source, const size_t* target, const size_t* region, size_t from_row,
                size_t from_slice, size_t to_row, size_t to_slice, auto...) {
        NoteCopy(recorder, event, from, BoxOf(source, region, from_row, from_slice), to,
                 BoxOf(target, region, to_row, to_slice));
      });
  AroundWrite<&Table::clEnqueueCopyImage>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem from, cl_mem to,
                const size_t* source, const size_t* target, const size_t* region, auto...) {
        NoteCopy(recorder, event, from, ImageBoxOf(from, source, region), to,
                 ImageBoxOf(to, target, region));
      });
  AroundWrite<&Table::clEnqueueCopyImageToBuffer>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem from, cl_mem to,
                const size_t* source, const size_t* region, size_t target, auto...) {
        const flow::Box pixels = ImageBoxOf(from, source, region);
        NoteCopy(recorder, event, from, pixels, to, {0, target, pixels.bytes()});
      });
  AroundWrite<&Table::clEnqueueCopyBufferToImage>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem from, cl_mem to, size_t source,
                const size_t* target, const size_t* region, auto...) {
        const flow::Box pixels = ImageBoxOf(to, target, region);
        NoteCopy(recorder, event, from, {0, source, pixels.bytes()}, to, pixels);
      });
}

}  // namespace clgate::recorder
