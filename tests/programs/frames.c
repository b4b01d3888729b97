// A loop over frames, for the gate on a whole program's time. Each frame is prepared on the host,
// uploaded, computed in several launches and downloaded. These variables edit it:
//
//   FRAMES, ELEMENTS, LAUNCHES, STEPS   how much work there is, and how much a launch does
//   HOST_STEPS     the host's work in each frame
//   SLEEP_MS       the host sleeps in each frame
//   RUN_MS         it runs for this long, in place of FRAMES
//   FINISH         it waits after each launch
//   COPIES         needless copies on the device in each frame
//   ALLOCATE       it makes its device buffers anew in each frame
//   PAGEABLE       the host's memory is not pinned
//   QUEUES         1 or 2: with two, a frame's transfers overlap with another's kernels

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

enum { kMostQueues = 2 };

static const char* const kSource =
    "kernel void stir(global uint* x, int steps) {"
    "  uint v = x[get_global_id(0)];"
    "  for (int i = 0; i < steps; ++i) v = (v ^ v >> 7) * 69069u + 1;"
    "  x[get_global_id(0)] = v; }";

static long Setting(const char* name, long usual) {
  const char* text = getenv(name);
  return text != NULL ? strtol(text, NULL, 10) : usual;
}

static double Now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static cl_mem Buffer(cl_mem_flags flags, size_t bytes) {
  return clCreateBuffer(context, flags, bytes, NULL, NULL);
}

static cl_uint* HostMemory(size_t count) {
  const size_t bytes = count * sizeof(cl_uint);
  cl_uint* memory = Setting("PAGEABLE", 0)
                        ? malloc(bytes)
                        : clEnqueueMapBuffer(queue, Buffer(CL_MEM_ALLOC_HOST_PTR, bytes), CL_TRUE,
                                             CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, NULL);
  for (size_t i = 0; i < count; ++i) memory[i] = (cl_uint)i;
  return memory;
}

static void WorkOnHost(long steps) {
  static volatile unsigned state;
  unsigned value = state;
  for (long i = 0; i < steps; ++i) value = (value ^ value >> 7U) * 69069U + 1;
  state = value;
}

int main(void) {
  const size_t count = (size_t)Setting("ELEMENTS", 4096);
  const size_t bytes = count * sizeof(cl_uint);
  const long queue_count = Setting("QUEUES", 1);
  const long launches = Setting("LAUNCHES", 4);
  const long copies = Setting("COPIES", 0);
  const long host_steps = Setting("HOST_STEPS", 0);
  const long sleep_ms = Setting("SLEEP_MS", 0);
  const long finishes = Setting("FINISH", 0);
  const long allocates = Setting("ALLOCATE", 0);
  const double seconds = (double)Setting("RUN_MS", 0) / 1000;
  const long frames = Setting("FRAMES", 10);
  const cl_int steps = (cl_int)Setting("STEPS", 1);

  OpenDevice();
  cl_kernel stir = Kernel(Build(kSource, ""), "stir");
  Check(clSetKernelArg(stir, 1, sizeof steps, &steps));
  cl_command_queue queues[kMostQueues] = {queue, clCreateCommandQueue(context, device, 0, NULL)};
  cl_mem data[kMostQueues] = {Buffer(0, bytes), Buffer(0, bytes)};
  cl_mem spare = Buffer(0, bytes);
  cl_uint* input = HostMemory(count);
  cl_uint* outputs[kMostQueues] = {HostMemory(count), HostMemory(count)};

  const double start = Now();
  long frame = 0;
  for (; seconds > 0 ? Now() - start < seconds : frame < frames; ++frame) {
    const long slot = frame % kMostQueues;
    cl_command_queue own = queues[slot % queue_count];
    Check(clFinish(own));
    WorkOnHost(host_steps);
    if (sleep_ms > 0) usleep((useconds_t)sleep_ms * 1000);
    if (allocates) {
      Check(clReleaseMemObject(data[slot]));
      data[slot] = Buffer(0, bytes);
    }
    Check(clEnqueueWriteBuffer(own, data[slot], CL_FALSE, 0, bytes, input, 0, NULL, NULL));
    SetMemory(stir, 0, data[slot]);
    for (long i = 0; i < launches; ++i) {
      Check(clEnqueueNDRangeKernel(own, stir, 1, NULL, &count, NULL, 0, NULL, NULL));
      if (finishes) Check(clFinish(own));
    }
    for (long i = 0; i < copies; ++i)
      Check(clEnqueueCopyBuffer(own, data[slot], spare, 0, 0, bytes, 0, NULL, NULL));
    Check(clEnqueueReadBuffer(own, data[slot], CL_FALSE, 0, bytes, outputs[slot], 0, NULL, NULL));
    Check(clFlush(own));
  }
  for (long i = 0; i < queue_count; ++i) Check(clFinish(queues[i]));
  printf("speed: %.1f frames a second\n", (double)frame / (Now() - start));
  return 0;
}
