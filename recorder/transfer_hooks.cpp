// Counts and logs the data that moves between the host and the device.

#include "recorder/boxes.hpp"
#include "recorder/write_hooks.hpp"

namespace clgate::recorder {
namespace {

using Table = cl_icd_dispatch;

struct Transfer {
  DevicePart device;
  HostPart host;
  cl_bool is_blocking;
  cl_event event;

  cl_event pending() const { return is_blocking != CL_FALSE ? nullptr : event; }
};

HostPart HostBytes(const void* start, size_t bytes) {
  return {static_cast<const char*>(start), {.row_bytes = bytes}};
}

void NoteTransfer(Recorder& recorder, Count direction, const Transfer& transfer) {
  recorder.Count(direction, transfer.host.box.bytes());
  if (direction == kBytesFromDevice) {
    recorder.flow().Read(transfer.device, transfer.host, transfer.pending());
  } else {
    recorder.flow().Upload(transfer.device, transfer.host, transfer.pending());
    recorder.flow().AfterCommand(transfer.device.memory, transfer.event, /*is_upload=*/true);
  }
  if (transfer.is_blocking != CL_FALSE) recorder.NoteWait();
}

// A map counts as the transfers that it stands for, whether or not this device needs them.
void NoteMap(Recorder& recorder, cl_map_flags flags, const Transfer& map) {
  const bool reads = (flags & CL_MAP_READ) != 0;
  const bool writes = (flags & ~cl_map_flags{CL_MAP_READ}) != 0;
  recorder.Count(kBytesToDevice, writes ? map.host.box.bytes() : 0);
  recorder.Count(kBytesFromDevice, reads ? map.host.box.bytes() : 0);
  recorder.flow().Map(map.device, map.host, flags, map.pending());
  if (map.is_blocking != CL_FALSE) recorder.NoteWait();
}

// Adds to the hook of a command whose one `void*` may be the target of a read.
template <auto kFunction>
void NoteTargets(Table& table) {
  if (table.*kFunction == nullptr) return;
  static const auto kLogging = table.*kFunction;
  table.*kFunction = [](auto... arguments) {
    WithRecorder([&](Recorder& recorder) {
      recorder.flow().host_arrays().NoteTarget(std::get<void*>(std::tuple(arguments...)));
    });
    return kLogging(arguments...);
  };
}

template <Count kDirection, auto kFunction, size_t kSize = 0, typename Observer>
void HookTransfer(Table& table, Observer observer) {
  if constexpr (kDirection == kBytesToDevice) {
    AroundWrite<kFunction, kSize>(table, observer);
  } else {
    AfterCommand<kFunction>(table, observer);
    NoteTargets<kFunction>(table);
  }
}

template <Count kDirection, auto kBuffer, auto kBox, auto kImage>
void HookDirection(Table& table) {
  HookTransfer<kDirection, kBuffer, 3>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem buffer, cl_bool is_blocking,
                size_t offset, size_t bytes, const void* data, auto...) {
        NoteTransfer(recorder, kDirection,
                     {recorder.objects().PartOf(buffer, {0, offset, bytes}), HostBytes(data, bytes),
                      is_blocking, event});
      });
  HookTransfer<kDirection, kBox>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem buffer, cl_bool is_blocking,
                const size_t* origin, const size_t* host_origin, const size_t* region, size_t row,
                size_t slice, size_t host_row, size_t host_slice, const void* data, auto...) {
        NoteTransfer(
            recorder, kDirection,
            {recorder.objects().PartOf(buffer, BoxOf(origin, region, row, slice)),
             {static_cast<const char*>(data), BoxOf(host_origin, region, host_row, host_slice)},
             is_blocking,
             event});
      });
  HookTransfer<kDirection, kImage>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_mem image, cl_bool is_blocking,
                const size_t* origin, const size_t* region, size_t row, size_t slice,
                const void* data, auto...) {
        NoteTransfer(recorder, kDirection,
                     {recorder.objects().PartOf(image, ImageBoxOf(image, origin, region)),
                      {static_cast<const char*>(data), HostBoxOf(image, region, row, slice)},
                      is_blocking,
                      event});
      });
}

void HookMaps(Table& table) {
  AfterCommand<&Table::clEnqueueMapBuffer>(
      table, [](Recorder& recorder, void* data, cl_event event, cl_mem buffer, cl_bool is_blocking,
                cl_map_flags flags, size_t offset, size_t bytes, auto...) {
        NoteMap(recorder, flags,
                {recorder.objects().PartOf(buffer, {0, offset, bytes}), HostBytes(data, bytes),
                 is_blocking, event});
      });
  AfterCommand<&Table::clEnqueueMapImage>(
      table, [](Recorder& recorder, void* data, cl_event event, cl_mem image, cl_bool is_blocking,
                cl_map_flags flags, const size_t* origin, const size_t* region, const size_t* row,
                const size_t* slice, auto...) {
        NoteMap(recorder, flags,
                {recorder.objects().PartOf(image, ImageBoxOf(image, origin, region)),
                 {static_cast<const char*>(data),
                  HostBoxOf(image, region, *row, slice != nullptr ? *slice : 0)},
                 is_blocking,
                 event});
      });
  AfterCommand<&Table::clEnqueueSVMMap>(table, [](Recorder& recorder, cl_int, cl_event event,
                                                  cl_bool is_blocking, cl_map_flags flags,
                                                  void* data, size_t bytes, auto...) {
    NoteMap(
        recorder, flags,
        {recorder.objects().SvmPartOf(data, bytes), HostBytes(data, bytes), is_blocking, event});
  });
  Before<&Table::clEnqueueUnmapMemObject>(
      table, [](Recorder& recorder, cl_command_queue, cl_mem, void* data, auto...) {
        recorder.flow().Unmap(data);
      });
  Before<&Table::clEnqueueSVMUnmap>(table, [](Recorder& recorder, cl_command_queue, void* data,
                                              auto...) { recorder.flow().Unmap(data); });
}

}  // namespace

void HookTransfers(Table& table) {
  HookDirection<kBytesToDevice, &Table::clEnqueueWriteBuffer, &Table::clEnqueueWriteBufferRect,
                &Table::clEnqueueWriteImage>(table);
  HookDirection<kBytesFromDevice, &Table::clEnqueueReadBuffer, &Table::clEnqueueReadBufferRect,
                &Table::clEnqueueReadImage>(table);
  HookMaps(table);
  AroundWrite<&Table::clEnqueueSVMMemcpy>(
      table, [](Recorder& recorder, cl_int, cl_event event, cl_bool is_blocking, void* to,
                const void* from, size_t bytes, auto...) {
        const Objects& objects = recorder.objects();
        DevicePart target = objects.SvmPartOf(to, bytes);
        DevicePart source = objects.SvmPartOf(from, bytes);
        // Beside the device's memory, the host's USM is the host's side of a transfer.
        if (target.memory && source.memory && objects.IsHostUsm(to) != objects.IsHostUsm(from))
          (objects.IsHostUsm(to) ? target : source).memory = nullptr;
        if (source.memory && !target.memory)
          return NoteTransfer(recorder, kBytesFromDevice,
                              {source, HostBytes(to, bytes), is_blocking, event});
        if (target.memory && !source.memory)
          return NoteTransfer(recorder, kBytesToDevice,
                              {target, HostBytes(from, bytes), is_blocking, event});
        if (target.memory) recorder.flow().Copy(target, source, event);
        if (is_blocking != CL_FALSE) recorder.NoteWait();
      });
  NoteTargets<&Table::clEnqueueSVMMemcpy>(table);
}

}  // namespace clgate::recorder
