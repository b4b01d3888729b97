// An OpenCL layer that scripts the time of every kernel but the clock's test, which frees a verdict
// on workload files from the machine's noise.
//
//   TIMER_NS          a kernel's time; the default is 100 us
//   TIMER_SLOW_IF     a kernel whose source holds this text takes longer
//   TIMER_SLOW_ONLY   and only if it has this name
//   TIMER_FACTOR      by this factor; the default is 2
//   TIMER_BY_VALUE    the time is also multiplied by 1 more than the last int argument
//   TIMER_TICK        the stamps are multiples of this; launches start anywhere within a tick
//   TIMER_IN_STEP     launches start right at a tick
//   TIMER_REPORTS     the resolution that the device reports
//   TIMER_TAIL        this share of the kernels takes longer, and the others do not
//   TIMER_LEAP        every fifth kernel seems to take a minute
//   TIMER_BUS         the device is in slot 2 of this PCI bus

#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>
#include <set>
#include <string>

#include "tests/doubles/layer.hpp"

namespace {

constexpr std::string_view kSlowMark = "(slow)";

std::set<cl_program> slow_programs;
cl_int last_value = 0;
std::map<cl_event, std::pair<cl_ulong, cl_ulong>> stamps;

double Setting(const char* name, double fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stod(text) : fallback;
}

void Stamp(cl_kernel kernel, cl_event event) {
  static std::mt19937_64 random(std::random_device{}());
  static double now = 0;
  static int launches = 0;
  std::array<char, 256> name{};
  cl_program program = nullptr;
  driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
  if (std::strcmp(name.data(), "spin") == 0) return;
  const double tick = Setting("TIMER_TICK", 1);
  const char* only = std::getenv("TIMER_SLOW_ONLY");
  const bool is_slow = slow_programs.contains(program) &&
                       (only == nullptr || std::strcmp(name.data(), only) == 0) &&
                       std::bernoulli_distribution(Setting("TIMER_TAIL", 1))(random);
  double length = Setting("TIMER_NS", 100'000) * (is_slow ? Setting("TIMER_FACTOR", 2) : 1);
  if (Setting("TIMER_BY_VALUE", 0) != 0) length *= 1 + last_value;
  if (Setting("TIMER_LEAP", 0) != 0 && ++launches % 5 == 0) length = 60e9;
  const bool is_in_step = tick == 1 || Setting("TIMER_IN_STEP", 0) != 0;
  now += tick * static_cast<double>(1000 + random() % 1000);
  const double start = now + (is_in_step ? 0 : std::uniform_real_distribution(0.0, tick)(random));
  const auto read = [&](double time) {
    return static_cast<cl_ulong>(std::floor(time / tick + 1e-6) * tick);
  };
  stamps[event] = {read(start), read(start + length)};
}

void InstallTimer() {
  layer.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                    const size_t* offset, const size_t* global, const size_t* local,
                                    cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const cl_int status = driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                        local, waits, wait_list, event);
    if (status == CL_SUCCESS && event != nullptr) Stamp(kernel, *event);
    return status;
  };
  layer.clSetKernelArg = [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (size == sizeof last_value && value != nullptr) std::memcpy(&last_value, value, size);
    return driver.clSetKernelArg(kernel, index, size, value);
  };
  layer.clReleaseEvent = [](cl_event event) {
    stamps.erase(event);
    return driver.clReleaseEvent(event);
  };
  layer.clGetEventProfilingInfo = [](cl_event event, cl_profiling_info name, size_t size,
                                     void* value, size_t* size_ret) {
    const cl_int status = driver.clGetEventProfilingInfo(event, name, size, value, size_ret);
    if (stamps.contains(event))
      *static_cast<cl_ulong*>(value) =
          name == CL_PROFILING_COMMAND_END ? stamps[event].second : stamps[event].first;
    return status;
  };
  layer.clGetDeviceInfo = [](cl_device_id device, cl_device_info name, size_t size, void* value,
                             size_t* size_ret) {
    constexpr cl_device_info kPciBusInfo = 0x410F;
    if (const auto bus = static_cast<cl_uint>(Setting("TIMER_BUS", 0));
        name == kPciBusInfo && bus > 0) {
      *static_cast<std::array<cl_uint, 4>*>(value) = {0, bus, 2, 0};
      return CL_SUCCESS;
    }
    const cl_int status = driver.clGetDeviceInfo(device, name, size, value, size_ret);
    if (name == CL_DEVICE_PROFILING_TIMER_RESOLUTION && value != nullptr)
      *static_cast<size_t*>(value) = static_cast<size_t>(Setting("TIMER_REPORTS", 1));
    return status;
  };
}

void InstallSourceWatch() {
  layer.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** strings,
                                       const size_t* lengths, cl_int* status) {
    cl_program program = driver.clCreateProgramWithSource(context, count, strings, lengths, status);
    const char* mark = std::getenv("TIMER_SLOW_IF");
    slow_programs.erase(program);
    if (mark != nullptr && std::strstr(strings[0], mark) != nullptr) slow_programs.insert(program);
    return program;
  };
  // The binary of a slow program ends in a mark, by which a later process knows it.
  layer.clGetProgramInfo = [](cl_program program, cl_program_info name, size_t size, void* value,
                              size_t* size_ret) {
    const cl_int status = driver.clGetProgramInfo(program, name, size, value, size_ret);
    if (status != CL_SUCCESS || value == nullptr || !slow_programs.contains(program)) return status;
    if (name == CL_PROGRAM_BINARY_SIZES) *static_cast<size_t*>(value) += kSlowMark.size();
    if (size_t bytes = 0; name == CL_PROGRAM_BINARIES) {
      driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr);
      kSlowMark.copy(*static_cast<char**>(value) + bytes, kSlowMark.size());
    }
    return status;
  };
  layer.clCreateProgramWithBinary = [](cl_context context, cl_uint count,
                                       const cl_device_id* devices, const size_t* lengths,
                                       const unsigned char** binaries, cl_int* statuses,
                                       cl_int* status) {
    const bool is_slow = std::string_view(reinterpret_cast<const char*>(binaries[0]), lengths[0])
                             .ends_with(kSlowMark);
    const size_t length = lengths[0] - kSlowMark.size();
    cl_program program = driver.clCreateProgramWithBinary(
        context, count, devices, is_slow ? &length : lengths, binaries, statuses, status);
    slow_programs.erase(program);
    if (is_slow) slow_programs.insert(program);
    return program;
  };
}

}  // namespace

void InstallLayer() {
  InstallTimer();
  InstallSourceWatch();
}
