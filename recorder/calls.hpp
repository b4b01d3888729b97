#pragma once

#include <chrono>
#include <functional>
#include <numeric>
#include <tuple>
#include <type_traits>

#include "recorder/drivers.hpp"
#include "recorder/trace_format.hpp"

namespace clgate::recorder {

// One OpenCL function, as timed and traced runs see it. For a transfer, `kBlocking` and `kSize` are
// the places of those arguments.
template <auto kMember, Role kOwnRole, size_t kBlocking = 0, size_t kSize = 0>
struct Call {
  static constexpr auto kFunction = kMember;
  static constexpr Role kRole = kOwnRole;

  template <typename First, typename... Rest>
  static auto ToDriver(First first, Rest... rest) {
    if constexpr (std::is_pointer_v<First>) {
      return (DriverOf(first).*kMember)(first, rest...);
    } else {
      return (DriverOf(*std::get<0>(std::tie(rest...))).*kMember)(first, rest...);
    }
  }

  template <typename... Argument>
  static bool Blocks(Argument... arguments) {
    if constexpr (kBlocking > 0) return std::get<kBlocking>(std::tie(arguments...)) != CL_FALSE;
    return kRole == Role::kWait;
  }

  // Of a call that has succeeded: its work-items, its bytes or its pixels.
  template <typename... Argument>
  static uint64_t AmountOf(Argument... arguments) {
    const auto all = std::tie(arguments...);
    if constexpr (kRole == Role::kLaunch && sizeof...(arguments) > 5) {
      return Product(std::get<4>(all), std::get<2>(all));
    } else if constexpr (kSize > 0) {
      return Product(std::get<kSize>(all), 3);
    }
    return kRole == Role::kLaunch ? 1 : 0;
  }

 private:
  static uint64_t Product(size_t size, cl_uint /*dimensions*/) { return size; }
  static uint64_t Product(const size_t* sizes, cl_uint dimensions) {
    return sizes == nullptr
               ? 0
               : std::accumulate(sizes, sizes + dimensions, uint64_t{1}, std::multiplies<>());
  }
};

// Hands `hook` a Call and its name, for each function that takes time and that the driver has.
template <typename Hook>
void ForEachCall(const cl_icd_dispatch& table, Hook hook) {
#define CLGATE_CALL(name, ...) \
  if (table.name != nullptr) hook(Call<&cl_icd_dispatch::name, __VA_ARGS__>(), #name)
  CLGATE_CALL(clEnqueueNDRangeKernel, Role::kLaunch);
  CLGATE_CALL(clEnqueueTask, Role::kLaunch);
  CLGATE_CALL(clEnqueueReadBuffer, Role::kTransfer, 2, 4);
  CLGATE_CALL(clEnqueueReadBufferRect, Role::kTransfer, 2, 5);
  CLGATE_CALL(clEnqueueReadImage, Role::kTransfer, 2, 4);
  CLGATE_CALL(clEnqueueWriteBuffer, Role::kTransfer, 2, 4);
  CLGATE_CALL(clEnqueueWriteBufferRect, Role::kTransfer, 2, 5);
  CLGATE_CALL(clEnqueueWriteImage, Role::kTransfer, 2, 4);
  CLGATE_CALL(clEnqueueMapBuffer, Role::kTransfer, 2, 5);
  CLGATE_CALL(clEnqueueMapImage, Role::kTransfer, 2, 5);
  CLGATE_CALL(clEnqueueSVMMap, Role::kTransfer, 1, 4);
  CLGATE_CALL(clEnqueueSVMMemcpy, Role::kTransfer, 1, 4);
  CLGATE_CALL(clEnqueueUnmapMemObject, Role::kTransfer);
  CLGATE_CALL(clEnqueueSVMUnmap, Role::kTransfer);
  CLGATE_CALL(clEnqueueMigrateMemObjects, Role::kTransfer);
  CLGATE_CALL(clEnqueueSVMMigrateMem, Role::kTransfer);
  CLGATE_CALL(clEnqueueCopyBuffer, Role::kCopy);
  CLGATE_CALL(clEnqueueCopyBufferRect, Role::kCopy);
  CLGATE_CALL(clEnqueueCopyImage, Role::kCopy);
  CLGATE_CALL(clEnqueueCopyImageToBuffer, Role::kCopy);
  CLGATE_CALL(clEnqueueCopyBufferToImage, Role::kCopy);
  CLGATE_CALL(clEnqueueFillBuffer, Role::kCopy);
  CLGATE_CALL(clEnqueueFillImage, Role::kCopy);
  CLGATE_CALL(clEnqueueSVMMemFill, Role::kCopy);
  CLGATE_CALL(clFinish, Role::kWait);
  CLGATE_CALL(clWaitForEvents, Role::kWait);
  CLGATE_CALL(clBuildProgram, Role::kBuild);
  CLGATE_CALL(clCompileProgram, Role::kBuild);
  CLGATE_CALL(clLinkProgram, Role::kBuild);
  CLGATE_CALL(clCreateProgramWithBinary, Role::kBuild);
  CLGATE_CALL(clCreateProgramWithIL, Role::kBuild);
  CLGATE_CALL(clGetProgramInfo, Role::kBuild);
  CLGATE_CALL(clCreateBuffer, Role::kAllocation);
  CLGATE_CALL(clCreateBufferWithProperties, Role::kAllocation);
  CLGATE_CALL(clCreateImage, Role::kAllocation);
  CLGATE_CALL(clCreateImageWithProperties, Role::kAllocation);
  CLGATE_CALL(clCreateImage2D, Role::kAllocation);
  CLGATE_CALL(clCreateImage3D, Role::kAllocation);
  CLGATE_CALL(clSVMAlloc, Role::kAllocation);
  CLGATE_CALL(clSVMFree, Role::kAllocation);
  CLGATE_CALL(clReleaseMemObject, Role::kAllocation);
  CLGATE_CALL(clFlush, Role::kOther);
  CLGATE_CALL(clSetKernelArg, Role::kOther);
  CLGATE_CALL(clSetKernelArgSVMPointer, Role::kOther);
  CLGATE_CALL(clCreateKernel, Role::kOther);
  CLGATE_CALL(clReleaseKernel, Role::kOther);
  CLGATE_CALL(clCreateSubBuffer, Role::kOther);
  CLGATE_CALL(clEnqueueMarkerWithWaitList, Role::kOther);
  CLGATE_CALL(clEnqueueBarrierWithWaitList, Role::kOther);
  CLGATE_CALL(clGetDeviceInfo, Role::kOther);
  CLGATE_CALL(clGetKernelInfo, Role::kOther);
  CLGATE_CALL(clGetKernelWorkGroupInfo, Role::kOther);
  CLGATE_CALL(clGetMemObjectInfo, Role::kOther);
  CLGATE_CALL(clGetContextInfo, Role::kOther);
#undef CLGATE_CALL
}

inline int64_t Now() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

// Calls `function`, and returns its result, or CL_SUCCESS for a function that has none.
template <typename Function>
auto ResultOf(Function function) {
  if constexpr (std::is_void_v<decltype(function())>) {
    function();
    return CL_SUCCESS;
  } else {
    return function();
  }
}

}  // namespace clgate::recorder
