// Follows a program's waits, user events and callbacks.

#include <memory>
#include <utility>

#include "recorder/recorder.hpp"

namespace clgate::recorder {

namespace {

using Table = cl_icd_dispatch;

void NoteWait(Recorder& recorder) {
  recorder.flow().Wait();
  recorder.NoteWait();
}

cl_int WaitForEvents(cl_uint count, const cl_event* events) {
  const cl_int status = DriverOf(events[0]).clWaitForEvents(count, events);
  WithRecorder(NoteWait);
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

void HookWaits(Table& table) {
  After<&Table::clFinish>(table, [](Recorder& recorder, auto...) { NoteWait(recorder); });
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
