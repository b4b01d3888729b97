// An OpenCL layer, for OPENCL_LAYERS, that misbehaves as FAULT says. A loader ignores a layer that
// it cannot load, so each fault notes in the file "fired" that it happened.
//
//   trace                       notes each function's name at each call
//   clName, clName:N            that function fails at its first or N-th call
//   short, constant, reversed   events' times; `glitch` reverses every fifth event
//   short-kernels, constant-kernels   the same, with right times for transfers
//   batched                     a launch has the stamps of the last one that was enqueued
//   no-profiling                a profiling queue is refused
//   abort, segfault, hang       at a launch of 128 work-items; `status` ends its event in an error
//   exit-0, exit-2              the same launch ends the process with that code
//   hang-at-start               in clCreateContext
//   no-memory, no-memory-later  a buffer above 64 MiB fails at once, or at its first write
//   empty-platform, failing-platform   one such stands before the real ones
//   no-link-log                 clLinkProgram fails, and gives no program
//   foreign-binary              the first binary is refused

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <tuple>
#include <type_traits>

#include "tests/doubles/layer.hpp"

namespace {

constexpr size_t kDoomedItems = 128;
constexpr size_t kMemoryBytes = size_t{64} << 20U;

const char* fault = "";
cl_event doomed_event = nullptr;
cl_event last_launch = nullptr;
auto* const bad_platform = reinterpret_cast<cl_platform_id>(&layer);

void Note(const std::string& text) { std::ofstream("fired", std::ios::app) << text + '\n'; }

bool Fires(std::string_view name, bool is_due = true) {
  if (name != fault || !is_due) return false;
  Note(fault);
  return true;
}

template <typename Value>
cl_int Answer(const Value& answer, void* value, size_t* size_ret) {
  if (value != nullptr) std::memcpy(value, &answer, sizeof(answer));
  if (size_ret != nullptr) *size_ret = sizeof(answer);
  return CL_SUCCESS;
}

std::nullptr_t Refuse(cl_int code, cl_int* status) {
  if (status != nullptr) *status = code;
  return nullptr;
}

template <auto kEntry>
struct FailingOnce;

template <typename Result, typename... Arguments, Result (*cl_icd_dispatch::*kEntry)(Arguments...)>
struct FailingOnce<kEntry> {
  static inline const char* name;
  static inline int failing_call = 0;
  static inline std::atomic<int> calls = 0;

  static void Install(const char* own_name) {
    const std::string wish = fault;
    const size_t colon = wish.find(':');
    if (wish != "trace" && wish.substr(0, colon) != own_name) return;
    if (wish != "trace")
      failing_call = colon == std::string::npos ? 1 : std::stoi(wish.substr(colon + 1));
    name = own_name;
    layer.*kEntry = Call;
  }

  static Result Call(Arguments... arguments) {
    const bool fails = ++calls == failing_call;
    if (fails || failing_call == 0) Note(name);
    if (!fails) return (driver.*kEntry)(arguments...);
    if constexpr (std::is_same_v<Result, cl_int>) {
      return CL_OUT_OF_HOST_MEMORY;
    } else {
      return Refuse(CL_OUT_OF_HOST_MEMORY,
                    std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)));
    }
  }
};

void InstallFailures() {
#define FAIL(function) FailingOnce<&cl_icd_dispatch::function>::Install(#function)
#define FAIL_OBJECT(kind) FAIL(clRetain##kind), FAIL(clRelease##kind)
  FAIL(clGetPlatformIDs), FAIL(clGetPlatformInfo), FAIL(clGetDeviceIDs), FAIL(clGetDeviceInfo);
  FAIL(clCreateContext), FAIL(clCreateCommandQueue), FAIL(clGetCommandQueueInfo);
  FAIL(clCreateBuffer), FAIL(clCreateSubBuffer), FAIL(clCreateImage), FAIL(clCreateSampler);
  FAIL(clCreateProgramWithSource), FAIL(clCreateProgramWithBinary), FAIL(clBuildProgram);
  FAIL(clCompileProgram), FAIL(clLinkProgram), FAIL(clGetProgramInfo), FAIL(clGetProgramBuildInfo);
  FAIL(clCreateKernel), FAIL(clSetKernelArg), FAIL(clGetKernelInfo), FAIL(clGetKernelArgInfo);
  FAIL(clGetKernelWorkGroupInfo), FAIL(clGetMemObjectInfo), FAIL(clEnqueueNDRangeKernel);
  FAIL(clEnqueueWriteBuffer), FAIL(clEnqueueWriteBufferRect), FAIL(clEnqueueWriteImage);
  FAIL(clEnqueueReadBuffer), FAIL(clEnqueueReadBufferRect), FAIL(clEnqueueReadImage);
  FAIL(clEnqueueCopyBuffer), FAIL(clEnqueueFillBuffer), FAIL(clEnqueueMapBuffer);
  FAIL(clEnqueueUnmapMemObject), FAIL(clFlush), FAIL(clFinish), FAIL(clWaitForEvents);
  FAIL(clGetEventInfo), FAIL(clGetEventProfilingInfo);
  FAIL_OBJECT(Device), FAIL_OBJECT(Context), FAIL_OBJECT(CommandQueue), FAIL_OBJECT(MemObject);
  FAIL_OBJECT(Sampler), FAIL_OBJECT(Program), FAIL_OBJECT(Kernel), FAIL_OBJECT(Event);
#undef FAIL_OBJECT
#undef FAIL
}

void InstallClockFaults() {
  layer.clGetEventProfilingInfo = [](cl_event event, cl_profiling_info name, size_t size,
                                     void* value, size_t* size_ret) {
    static std::atomic<int> ends = 0;
    if (Fires("constant"))
      return Answer(cl_ulong{name - CL_PROFILING_COMMAND_QUEUED}, value, size_ret);
    if (Fires("batched", last_launch != nullptr)) event = last_launch;
    const cl_int status = driver.clGetEventProfilingInfo(event, name, size, value, size_ret);
    if (status != CL_SUCCESS || name != CL_PROFILING_COMMAND_END) return status;
    cl_ulong start = 0;
    driver.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(start), &start,
                                   nullptr);
    cl_ulong& end = *static_cast<cl_ulong*>(value);
    if (Fires("short")) end = start + (end - start) / 42;
    cl_command_type type = 0;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof(type), &type, nullptr);
    if (Fires("short-kernels", type == CL_COMMAND_NDRANGE_KERNEL)) end = start + (end - start) / 42;
    if (Fires("constant-kernels", type == CL_COMMAND_NDRANGE_KERNEL)) end = start + 1000;
    if (Fires("reversed") || Fires("glitch", ++ends % 5 == 0)) end = start - 1000;
    return status;
  };
  layer.clCreateCommandQueue = [](cl_context context, cl_device_id device,
                                  cl_command_queue_properties properties,
                                  cl_int* status) -> cl_command_queue {
    if (Fires("no-profiling", (properties & CL_QUEUE_PROFILING_ENABLE) != 0))
      return Refuse(CL_INVALID_QUEUE_PROPERTIES, status);
    return driver.clCreateCommandQueue(context, device, properties, status);
  };
}

void InstallLaunchFaults() {
  layer.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t* offset, const size_t* global, const size_t* local,
                                    cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const bool is_doomed = global[0] == kDoomedItems;
    if (Fires("abort", is_doomed)) std::abort();
    if (Fires("segfault", is_doomed)) std::raise(SIGSEGV);
    if (Fires("exit-0", is_doomed)) std::exit(0);
    if (Fires("exit-2", is_doomed)) std::exit(2);
    while (Fires("hang", is_doomed)) pause();
    const cl_int status = driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                        local, waits, wait_list, event);
    last_launch = event != nullptr ? *event : nullptr;
    doomed_event = is_doomed && event != nullptr ? *event : nullptr;
    return status;
  };
  layer.clGetEventInfo = [](cl_event event, cl_event_info name, size_t size, void* value,
                            size_t* size_ret) {
    if (Fires("status", event == doomed_event && name == CL_EVENT_COMMAND_EXECUTION_STATUS))
      return Answer(cl_int{CL_OUT_OF_RESOURCES}, value, size_ret);
    return driver.clGetEventInfo(event, name, size, value, size_ret);
  };
  layer.clCreateContext = [](auto... arguments) {
    while (Fires("hang-at-start")) pause();
    return driver.clCreateContext(arguments...);
  };
}

void InstallMemoryFaults() {
  layer.clCreateBuffer = [](cl_context context, cl_mem_flags flags, size_t size, void* host,
                            cl_int* status) -> cl_mem {
    if (Fires("no-memory", size > kMemoryBytes))
      return Refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, status);
    return driver.clCreateBuffer(context, flags, size, host, status);
  };
  layer.clEnqueueWriteBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                  size_t offset, size_t size, auto... rest) {
    if (Fires("no-memory-later", offset + size > kMemoryBytes))
      return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return driver.clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, rest...);
  };
}

void InstallBuildFaults() {
  layer.clLinkProgram = [](auto... arguments) -> cl_program {
    if (Fires("no-link-log"))
      return Refuse(CL_LINK_PROGRAM_FAILURE, std::get<8>(std::tuple(arguments...)));
    return driver.clLinkProgram(arguments...);
  };
  layer.clCreateProgramWithBinary = [](auto... arguments) -> cl_program {
    static std::atomic<int> calls = 0;
    if (Fires("foreign-binary", ++calls == 1))
      return Refuse(CL_INVALID_BINARY, std::get<6>(std::tuple(arguments...)));
    return driver.clCreateProgramWithBinary(arguments...);
  };
}

void InstallBadPlatform() {
  layer.clGetPlatformIDs = [](cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    const cl_int status = platforms == nullptr
                              ? driver.clGetPlatformIDs(0, nullptr, count)
                              : driver.clGetPlatformIDs(room - 1, platforms + 1, count);
    if (platforms != nullptr) platforms[0] = bad_platform;
    if (count != nullptr) ++*count;
    return status;
  };
  layer.clGetPlatformInfo = [](cl_platform_id platform, cl_platform_info name, size_t size,
                               void* value, size_t* size_ret) {
    if (platform == bad_platform) return Answer("Bad", value, size_ret);
    return driver.clGetPlatformInfo(platform, name, size, value, size_ret);
  };
  layer.clGetDeviceIDs = [](cl_platform_id platform, cl_device_type type, cl_uint room,
                            cl_device_id* devices, cl_uint* count) {
    if (Fires("failing-platform", platform == bad_platform)) return CL_OUT_OF_RESOURCES;
    if (Fires("empty-platform", platform == bad_platform)) return CL_DEVICE_NOT_FOUND;
    return driver.clGetDeviceIDs(platform, type, room, devices, count);
  };
}

}  // namespace

void InstallLayer() {
  if (const char* wish = std::getenv("FAULT")) fault = wish;
  InstallClockFaults();
  InstallLaunchFaults();
  InstallMemoryFaults();
  InstallBuildFaults();
  if (std::string_view(fault).ends_with("-platform")) InstallBadPlatform();
  InstallFailures();
}
