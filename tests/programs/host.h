#pragma once

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

// The first device of the type in DEVICE_TYPE, "gpu" or by default "cpu", with a context and a
// queue. With SECOND_DEVICE set, it is the second of its platform.
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
void OpenDevice(void);

// Exits with 1 unless the status is CL_SUCCESS.
void Check(cl_int status);

// The whole file, with a NUL behind it. `size` may be null.
char* ReadAll(const char* path, size_t* size);

cl_program Build(const char* source, const char* options);
cl_kernel Kernel(cl_program program, const char* name);
void SetMemory(cl_kernel kernel, cl_uint index, cl_mem memory);

#ifdef __cplusplus
}
#endif
