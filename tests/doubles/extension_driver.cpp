// A driver that is PoCL with two extensions more: Intel's unified shared memory, on top of SVM, and
// a function for buffers that the recorder has never heard of. With AS_GPU set, its
// devices call themselves GPUs with memory of their own.

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>

namespace {

cl_icd_dispatch pocl;

// By the C library's own dlsym, since the recorder's would take PoCL for a driver of its own.
void* OfPocl(const char* name) {
  void* const library = dlopen("libpocl.so.2", RTLD_NOW);
  const auto find = reinterpret_cast<decltype(&dlsym)>(dlsym(library, "dlsym"));
  return reinterpret_cast<void* (*)(const char*)>(find(library, "clGetExtensionFunctionAddress"))(
      name);
}

void* AllocateInHost(cl_context context, const void* /*properties*/, size_t bytes,
                     cl_uint alignment, cl_int* /*status*/) {
  return pocl.clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, alignment);
}

void* Allocate(cl_context context, cl_device_id /*device*/, const void* properties, size_t bytes,
               cl_uint alignment, cl_int* status) {
  return AllocateInHost(context, properties, bytes, alignment, status);
}

cl_int Free(cl_context context, void* block) {
  pocl.clSVMFree(context, block);
  return CL_SUCCESS;
}

void* FindExtension(cl_platform_id platform, const char* name) {
  const std::map<std::string, void*> own = {
      {"clHostMemAllocINTEL", reinterpret_cast<void*>(AllocateInHost)},
      {"clDeviceMemAllocINTEL", reinterpret_cast<void*>(Allocate)},
      {"clMemBlockingFreeINTEL", reinterpret_cast<void*>(Free)},
      {"clEnqueueMemcpyINTEL", reinterpret_cast<void*>(pocl.clEnqueueSVMMemcpy)},
      {"clEnqueueMemFillINTEL", reinterpret_cast<void*>(pocl.clEnqueueSVMMemFill)},
      {"clSetKernelArgMemPointerINTEL", reinterpret_cast<void*>(pocl.clSetKernelArgSVMPointer)},
      {"clCreateBufferUNKNOWN", reinterpret_cast<void*>(pocl.clCreateBuffer)}};
  return own.contains(name) ? own.at(name)
                            : pocl.clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_int DescribeAsGpu(cl_device_id device, cl_device_info name, size_t room, void* value,
                     size_t* bytes) {
  const cl_int status = pocl.clGetDeviceInfo(device, name, room, value, bytes);
  if (value != nullptr && name == CL_DEVICE_TYPE)
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  if (value != nullptr && name == CL_DEVICE_HOST_UNIFIED_MEMORY)
    *static_cast<cl_bool*>(value) = CL_FALSE;
  return status;
}

cl_int ListPlatforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  const cl_int status = reinterpret_cast<decltype(&ListPlatforms)>(
      OfPocl("clIcdGetPlatformIDsKHR"))(room, platforms, count);
  if (platforms == nullptr || pocl.clCreateBuffer != nullptr) return status;
  cl_icd_dispatch* const table = *reinterpret_cast<cl_icd_dispatch**>(platforms[0]);
  pocl = *table;
  const size_t lead = reinterpret_cast<uintptr_t>(table) % static_cast<size_t>(getpagesize());
  mprotect(reinterpret_cast<char*>(table) - lead, lead + sizeof *table, PROT_READ | PROT_WRITE);
  table->clGetExtensionFunctionAddressForPlatform = FindExtension;
  if (std::getenv("AS_GPU") != nullptr) table->clGetDeviceInfo = DescribeAsGpu;
  return status;
}

}  // namespace

void* clGetExtensionFunctionAddress(const char* func_name) {
  return std::string(func_name) == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(ListPlatforms)
                                                            : OfPocl(func_name);
}
