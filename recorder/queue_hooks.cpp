// Switches profiling on without the program's seeing it, and follows its waits, user events and
// callbacks.

#include <vector>

#include "recorder/recorder.hpp"

namespace clgate::recorder {
namespace {

using Table = cl_icd_dispatch;

// `create` takes the flags that it should add.
template <typename Create>
cl_command_queue CreateProfiled(cl_command_queue_properties asked, Create create) {
  const bool is_on_device = (asked & CL_QUEUE_ON_DEVICE) != 0;
  const bool may_add = (asked & CL_QUEUE_PROFILING_ENABLE) == 0 && !is_on_device;
  cl_command_queue profiled = may_add ? create(CL_QUEUE_PROFILING_ENABLE) : nullptr;
  cl_command_queue queue = profiled != nullptr ? profiled : create(0);
  if (queue == nullptr) return nullptr;
  WithRecorder([&](Recorder& recorder) {
    recorder.objects().queues.Add(queue, {profiled != nullptr, is_on_device});
  });
  return queue;
}

cl_command_queue CreateQueue(cl_context context, cl_device_id device,
                             cl_command_queue_properties asked, cl_int* status) {
  return CreateProfiled(asked, [&](cl_command_queue_properties added) {
    return DriverOf(context).clCreateCommandQueue(context, device, asked | added, status);
  });
}

cl_command_queue CreateQueueFromList(cl_context context, cl_device_id device,
                                     const cl_queue_properties* given, cl_int* status) {
  std::vector<cl_queue_properties> list = {CL_QUEUE_PROPERTIES, 0};
  for (const auto* entry = given; entry != nullptr && *entry != 0; entry += 2) {
    if (*entry == CL_QUEUE_PROPERTIES) {
      list[1] = entry[1];
    } else {
      list.insert(list.end(), entry, entry + 2);
    }
  }
  list.push_back(0);
  return CreateProfiled(list[1], [&](cl_command_queue_properties added) {
    list[1] |= added;
    return DriverOf(context).clCreateCommandQueueWithProperties(
        context, device, added != 0 ? list.data() : given, status);
  });
}

bool HidesProfiling(Recorder& recorder, cl_command_queue queue) {
  const QueueFacts* const facts = recorder.objects().queues.Find(queue);
  return facts != nullptr && facts->hides_profiling;
}

cl_int GetProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void* value,
                        size_t* length) {
  auto* const queue = Info<cl_command_queue, &Table::clGetEventInfo>(event, CL_EVENT_COMMAND_QUEUE);
  bool is_hidden = false;
  WithRecorder([&](Recorder& recorder) { is_hidden = HidesProfiling(recorder, queue); });
  return is_hidden ? CL_PROFILING_INFO_NOT_AVAILABLE
                   : DriverOf(event).clGetEventProfilingInfo(event, name, size, value, length);
}

cl_int WaitForEvents(cl_uint count, const cl_event* events) {
  const cl_int status = DriverOf(events[0]).clWaitForEvents(count, events);
  WithRecorder([](Recorder& recorder) { recorder.NoteWait(); });
  return status;
}

using Callback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

cl_int SetEventCallback(cl_event event, cl_int moment, Callback callback, void* data) {
  const Table& driver = DriverOf(event);
  if (callback == nullptr) return driver.clSetEventCallback(event, moment, callback, data);
  using Call = std::pair<Callback, void*>;
  const Callback counted = [](cl_event ended, cl_int status, void* held) {
    const std::unique_ptr<Call> call(static_cast<Call*>(held));
    WithRecorder([](Recorder& recorder) { recorder.flow().Collect(); });
    call->first(ended, status, call->second);
    WithRecorder([](Recorder& recorder) { --recorder.objects().pending_callbacks; });
  };
  auto* const call = new Call(callback, data);
  WithRecorder([](Recorder& recorder) { ++recorder.objects().pending_callbacks; });
  const cl_int status = driver.clSetEventCallback(event, moment, counted, call);
  if (status == CL_SUCCESS) return status;
  WithRecorder([](Recorder& recorder) { --recorder.objects().pending_callbacks; });
  delete call;
  return status;
}

}  // namespace

void HookQueues(Table& table) {
  table.clCreateCommandQueue = CreateQueue;
  if (table.clCreateCommandQueueWithProperties != nullptr)
    table.clCreateCommandQueueWithProperties = CreateQueueFromList;
  CountReferences<&Table::clRetainCommandQueue, &Table::clReleaseCommandQueue, &Objects::queues>(
      table);
  After<&Table::clGetCommandQueueInfo>(
      table, [](Recorder& recorder, cl_int, cl_command_queue queue, cl_command_queue_info name,
                size_t, void* value, size_t*) {
        if (name == CL_QUEUE_PROPERTIES && value != nullptr && HidesProfiling(recorder, queue))
          *static_cast<cl_bitfield*>(value) &= ~cl_bitfield{CL_QUEUE_PROFILING_ENABLE};
      });
  table.clGetEventProfilingInfo = GetProfilingInfo;

  After<&Table::clFinish>(table, [](Recorder& recorder, auto...) { recorder.NoteWait(); });
  table.clWaitForEvents = WaitForEvents;
  After<&Table::clGetEventInfo>(table, [](Recorder& recorder, cl_int, cl_event, cl_event_info name,
                                          size_t, void* value, size_t*) {
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr &&
        *static_cast<cl_int*>(value) == CL_COMPLETE)
      recorder.flow().Collect();
  });
  table.clSetEventCallback = SetEventCallback;
  After<&Table::clCreateUserEvent>(
      table, [](Recorder& recorder, auto...) { ++recorder.objects().unset_user_events; });
  After<&Table::clSetUserEventStatus>(
      table, [](Recorder& recorder, auto...) { --recorder.objects().unset_user_events; });
}

}  // namespace clgate::recorder
