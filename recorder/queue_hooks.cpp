// Follows queues, and switches their profiling on without the program's seeing it.

#include <cstdio>
#include <vector>

#include "recorder/extensions.hpp"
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
    auto* const device = Info<cl_device_id, &Table::clGetCommandQueueInfo>(queue, CL_QUEUE_DEVICE);
    auto& name = recorder.store().ledger().device;
    std::snprintf(name.data(), name.size(), "%s",
                  TextInfo<&Table::clGetDeviceInfo>(device, CL_DEVICE_NAME).c_str());
  });
  return queue;
}

cl_command_queue CreateQueue(cl_context context, cl_device_id device,
                             cl_command_queue_properties asked, cl_int* status) {
  return CreateProfiled(asked, [&](cl_command_queue_properties added) {
    return DriverOf(context).clCreateCommandQueue(context, device, asked | added, status);
  });
}

// `create` takes a list of properties.
template <typename Create>
cl_command_queue CreateProfiledFromList(const cl_queue_properties* given, Create create) {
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
    return create(added != 0 ? list.data() : given);
  });
}

cl_command_queue CreateQueueFromList(cl_context context, cl_device_id device,
                                     const cl_queue_properties* given, cl_int* status) {
  return CreateProfiledFromList(given, [&](const cl_queue_properties* list) {
    return DriverOf(context).clCreateCommandQueueWithProperties(context, device, list, status);
  });
}

constexpr const char* kCreateQueueKhr = "clCreateCommandQueueWithPropertiesKHR";

cl_command_queue CreateQueueKhr(cl_context context, cl_device_id device,
                                const cl_queue_properties* given, cl_int* status) {
  return CreateProfiledFromList(given, [&](const cl_queue_properties* list) {
    return CallExtension(CreateQueueKhr, context, kCreateQueueKhr, context, device, list, status);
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

}  // namespace

void HookQueues(Table& table) {
  table.clCreateCommandQueue = CreateQueue;
  HookExtension(kCreateQueueKhr, CreateQueueKhr);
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
}

}  // namespace clgate::recorder
