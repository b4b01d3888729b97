#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cl_device_id device;
cl_context context;
cl_command_queue queue;

void Check(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d\n", status);
  exit(1);
}

void OpenDevice(void) {
  const char* name = getenv("DEVICE_TYPE");
  const cl_device_type type =
      name != NULL && strcmp(name, "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
  cl_platform_id platforms[8];
  cl_uint count = 0;
  Check(clGetPlatformIDs(8, platforms, &count));
  for (cl_uint i = 0; i < count && device == NULL; ++i) {
    cl_device_id devices[8];
    cl_uint found = 0;
    clGetDeviceIDs(platforms[i], type, 8, devices, &found);
    const cl_uint index = getenv("SECOND_DEVICE") != NULL ? 1 : 0;
    if (index < found) device = devices[index];
  }
  cl_int status = CL_SUCCESS;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  Check(status);
  queue = clCreateCommandQueue(context, device, 0, &status);
  Check(status);
}

char* ReadAll(const char* path, size_t* size) {
  enum { kLongest = 1 << 22 };
  FILE* file = fopen(path, "rb");
  if (file == NULL) {
    perror(path);
    exit(1);
  }
  char* content = calloc(kLongest + 1, 1);
  const size_t length = fread(content, 1, kLongest, file);
  fclose(file);
  if (size != NULL) *size = length;
  return content;
}

cl_program Build(const char* source, const char* options) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  Check(clBuildProgram(program, 1, &device, options, NULL, NULL));
  return program;
}

cl_kernel Kernel(cl_program program, const char* name) {
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program, name, &status);
  Check(status);
  return kernel;
}

void SetMemory(cl_kernel kernel, cl_uint index, cl_mem memory) {
  Check(clSetKernelArg(kernel, index, sizeof(cl_mem), &memory));
}
