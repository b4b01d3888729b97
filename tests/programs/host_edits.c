// Small programs with one edit each, in how the host feeds its kernels and takes their results.
//
//   host_edits CASE    runs the case, or with EDITED in the environment its edit
//
// It prints a checksum of its result, unless SILENT is set.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

enum { kCount = 1024 };
static const size_t kBytes = kCount * sizeof(cl_int);

static const char* const kSource =
    "#define I get_global_id(0)\n"
    "kernel void scale(global const int* a, global int* b, int by) { b[I] = a[I] * by; }"
    "kernel void weigh(global const int* a, global int* b, global const int* by) {"
    "  b[I] = a[I] * by[0]; }"
    "kernel void count(global const int* a, global int* b, int by) { b[I] += by; }"
    "kernel void append(global const int* a, global int* b, global int* n) {"
    "  if (a[I] % 2) b[atomic_inc(n)] = a[I]; }";

static int is_edited;
static cl_program program;
static cl_mem a, b;
static cl_int input[kCount], result[2 * kCount];

static cl_mem BufferOf(void* data, size_t bytes) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, NULL);
}

static void LaunchWith(cl_kernel kernel, size_t items, size_t size, const void* last) {
  SetMemory(kernel, 0, a);
  SetMemory(kernel, 1, b);
  Check(clSetKernelArg(kernel, 2, size, last));
  Check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  clReleaseKernel(kernel);
}

static void Launch(const char* name, cl_int by) {
  LaunchWith(Kernel(program, name), kCount, sizeof by, &by);
}

static void Read(size_t offset, size_t bytes, void* to) {
  Check(clEnqueueReadBuffer(queue, b, CL_TRUE, offset, bytes, to, 0, NULL, NULL));
}

static unsigned Random(void) {
  unsigned number = 0;
  return getrandom(&number, sizeof number, 0) > 0 ? number : 0;
}

static double Seconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void Chunks(void) {
  Launch("scale", 2);
  for (size_t chunk = 0; chunk < 4; ++chunk)
    Read(chunk * kBytes / 4, kBytes / 4, result + chunk * kCount / (is_edited ? 16 : 4));
}

static void Pitch(void) {
  const size_t corner[3] = {0};
  const size_t region[3] = {128, kBytes / 128, 1};
  Launch("scale", 2);
  Check(clEnqueueReadBufferRect(queue, b, CL_TRUE, corner, corner, region, 128, 0,
                                is_edited ? 128 : 256, 0, result, 0, NULL, NULL));
}

static void IntoInput(void) {
  Launch("scale", 2);
  Read(0, kBytes, is_edited ? input : result);
}

static void CrossedAndSplit(void) {
  Launch("scale", 2);
  if (is_edited) Read(kBytes / 2, kBytes / 2, result + kCount + kCount / 2);
  Read(0, is_edited ? kBytes / 2 : kBytes, result + (is_edited ? kCount : 0));
  Launch("scale", 3);
  Read(0, kBytes, result + (is_edited ? 0 : kCount));
}

// The launch waits for an event, so that the data is certain to come too late.
static void Unawaited(void) {
  cl_event start = clCreateUserEvent(context, NULL);
  if (!is_edited) Check(clSetUserEventStatus(start, CL_COMPLETE));
  Check(clEnqueueBarrierWithWaitList(queue, 1, &start, NULL));
  Launch("scale", 2);
  Check(clEnqueueReadBuffer(queue, b, !is_edited, 0, kBytes, result + kCount, 0, NULL, NULL));
  memcpy(result, result + kCount, kBytes);
  if (is_edited) Check(clSetUserEventStatus(start, CL_COMPLETE));
  Check(clFinish(queue));
}

// The host gives the transfer some time, so that the race hardly ever shows by itself.
static void LuckyRead(void) {
  Launch("scale", 2);
  Check(clEnqueueReadBuffer(queue, b, !is_edited, 0, kBytes, result + kCount, 0, NULL, NULL));
  usleep(2000);
  memcpy(result, result + kCount, kBytes);
  Check(clFinish(queue));
}

static void LuckyWrite(void) {
  for (cl_int i = 0; i < kCount; ++i) input[i] = 7 * i;
  Check(clEnqueueWriteBuffer(queue, a, !is_edited, 0, kBytes, input, 0, NULL, NULL));
  Launch("scale", 2);
  usleep(2000);
  memset(input, 0, kBytes);
  Read(0, kBytes, result);
}

static void NoSecondRead(void) {
  a = clCreateBuffer(context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, kBytes, input, NULL);
  Launch("scale", 2);
  Read(0, kBytes, result);
  if (!is_edited) Read(0, kBytes, result);
}

static void OneWaitForBoth(void) {
  Check(clEnqueueWriteBuffer(queue, a, !is_edited, 0, kBytes, input, 0, NULL, NULL));
  Launch("scale", 2);
  Check(clEnqueueReadBuffer(queue, b, !is_edited, 0, kBytes, result, 0, NULL, NULL));
  if (is_edited) Check(clFinish(queue));
}

static void ThroughWriteMap(void) {
  Check(clEnqueueCopyBuffer(queue, a, b, is_edited ? 4 : 0, 0, kBytes / 2, 0, NULL, NULL));
  Launch("count", 1);
  void* mapped =
      clEnqueueMapBuffer(queue, b, CL_TRUE, CL_MAP_WRITE, 0, kBytes, 0, NULL, NULL, NULL);
  memcpy(result, mapped, kBytes);
  Check(clEnqueueUnmapMemObject(queue, b, mapped, 0, NULL, NULL));
  Check(clFinish(queue));
}

static void PartlyRandom(void) {
  cl_int settings[2] = {is_edited ? 3 : 2, (cl_int)Random()};
  cl_mem by = BufferOf(settings, sizeof settings);
  LaunchWith(Kernel(program, "weigh"), 8, sizeof(cl_mem), &by);
  Read(0, 8 * sizeof(cl_int), result);
}

static void OtherRandomSource(void) {
  static cl_int weights[kCount];
  for (size_t i = 0; i < kCount; ++i) {
    input[i] = (cl_int)(Random() % 1000);
    weights[i] = (cl_int)(Random() % 1000);
  }
  Check(clEnqueueWriteBuffer(queue, a, CL_TRUE, 0, kBytes, input, 0, NULL, NULL));
  cl_mem by = BufferOf(is_edited ? input : weights, kBytes / 2);
  LaunchWith(Kernel(program, "weigh"), kCount, sizeof(cl_mem), &by);
  Read(0, kBytes, result);
}

static void FillBeforeVaryingLoop(void) {
  const cl_int one = 1;
  Check(clEnqueueFillBuffer(queue, b, &one, sizeof one, 0, is_edited ? kBytes / 2 : kBytes, 0, NULL,
                            NULL));
  for (unsigned pass = 20 + Random() % 2000; pass > 0; --pass) Launch("count", 1);
  Read(0, kBytes, result);
}

static void LateSlipBeforeAppending(void) {
  cl_program stepping = Build(
      "kernel void stride(global int* a, global int* b, int pass) {"
      "  a[get_global_id(0)] += pass == SLIP && get_global_id(0) % 2 ? 1 : 2; }",
      is_edited ? "-DSLIP=37" : "-DSLIP=-1");
  for (cl_int pass = 0; pass < 100; ++pass)
    LaunchWith(Kernel(stepping, "stride"), kCount, sizeof pass, &pass);
  cl_mem counter = BufferOf(result, sizeof(cl_int));
  LaunchWith(Kernel(program, "append"), kCount, sizeof(cl_mem), &counter);
  Check(clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, sizeof(cl_int), result, 0, NULL, NULL));
}

static void InPlace(void) {
  Launch("scale", 2);
  Read(0, kBytes, is_edited ? input : result);
  if (is_edited) memcpy(result, input, kBytes);
}

static void ArraysTradePlaces(void) {
  static cl_int arrays[2][kCount];
  for (int pass = 0; pass < 2; ++pass) {
    Launch("scale", 2 + pass);
    Read(0, kBytes, arrays[pass ^ is_edited]);
    memcpy(result + (size_t)pass * kCount, arrays[pass ^ is_edited], kBytes);
  }
}

static void TilesInAnotherOrder(void) {
  static cl_int staging[kCount];
  for (cl_int pass = 0; pass < 4; ++pass) {
    const cl_int tile = is_edited ? 3 - pass : pass;
    Launch("scale", 2 + tile);
    Read(0, kBytes, staging);
    result[tile] = staging[7];
  }
}

static void InvalidatingMap(void) {
  Launch("scale", 2);
  void* mapped = clEnqueueMapBuffer(queue, b, CL_TRUE,
                                    is_edited ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE, 0,
                                    kBytes, 0, NULL, NULL, NULL);
  memset(mapped, 1, kBytes);
  Check(clEnqueueUnmapMemObject(queue, b, mapped, 0, NULL, NULL));
  Launch("count", 1);
  Read(0, kBytes, result);
}

static void FasterForFixedTime(void) {
  Launch("count", 1);
  Read(0, kBytes, result);
  for (const double start = Seconds(CLOCK_MONOTONIC); Seconds(CLOCK_MONOTONIC) < start + 0.3;) {
    Launch("count", 1);
    Read(0, kBytes, result);
    usleep(is_edited ? 5000 : 20000);
  }
}

static void SlowerForFixedCpuTime(void) {
  const clockid_t all = CLOCK_PROCESS_CPUTIME_ID;
  const clockid_t own = CLOCK_THREAD_CPUTIME_ID;
  for (const double start = Seconds(all); Seconds(all) < start + 0.1;) {
    Launch("scale", 2);
    Check(clFinish(queue));
    for (const double end = Seconds(own) + (is_edited ? 0.008 : 0.001); Seconds(own) < end;) {
    }
  }
}

// Its edit changes the last word of a buffer that is mostly zeros, and ends within a block.
static void LargeAndSparse(void) {
  const cl_int words = (66 << 18) + 1;
  cl_program marking = Build(
      "kernel void mark(global int* a, global int* b, int at) {"
      "  b[at] = a[1] + (at % 2 ? 0 : LAST); }",
      is_edited ? "-DLAST=2" : "-DLAST=1");
  b = clCreateBuffer(context, CL_MEM_WRITE_ONLY, (size_t)words * sizeof(cl_int), NULL, NULL);
  const cl_int places[] = {1, words / 2 + 1, words - 1};
  for (size_t i = 0; i < 3; ++i)
    LaunchWith(Kernel(marking, "mark"), (size_t)1 << i, sizeof(cl_int), &places[i]);
  Read((size_t)(words - 1) * sizeof(cl_int), sizeof(cl_int), result);
}

// The right result is still in zero-copy memory, but the host no longer looks there.
static void OtherThanZeroCopy(void) {
  static cl_int shared[kCount];
  b = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kBytes, shared, NULL);
  Launch("scale", 2);
  Check(clEnqueueReadBuffer(queue, is_edited ? a : b, CL_TRUE, 0, kBytes, result, 0, NULL, NULL));
}

// The edit takes the first launch's result from zero-copy memory without waiting for it.
static void UnawaitedInPlace(void) {
  static cl_int shared[kCount];
  b = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kBytes, shared, NULL);
  result[kCount] = shared[0];
  Launch("scale", 2);
  if (!is_edited) {
    Check(clFinish(queue));
    result[kCount] = shared[0];
  }
  Launch("count", 1);
  Read(0, kBytes, result);
}

static void SleepsBesideAFile(void) {
  Launch("scale", 2);
  if (access("slow", F_OK) == 0) usleep(200000);
  Read(0, kBytes, result);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } kCases[] = {{"chunks", Chunks},
                {"pitch", Pitch},
                {"into_input", IntoInput},
                {"crossed_and_split", CrossedAndSplit},
                {"unawaited", Unawaited},
                {"lucky_read", LuckyRead},
                {"lucky_write", LuckyWrite},
                {"no_second_read", NoSecondRead},
                {"one_wait_for_both", OneWaitForBoth},
                {"through_write_map", ThroughWriteMap},
                {"partly_random", PartlyRandom},
                {"other_random_source", OtherRandomSource},
                {"fill_before_varying_loop", FillBeforeVaryingLoop},
                {"late_slip_before_appending", LateSlipBeforeAppending},
                {"other_than_zero_copy", OtherThanZeroCopy},
                {"unawaited_in_place", UnawaitedInPlace},
                {"in_place", InPlace},
                {"arrays_trade_places", ArraysTradePlaces},
                {"tiles_in_another_order", TilesInAnotherOrder},
                {"invalidating_map", InvalidatingMap},
                {"faster_for_fixed_time", FasterForFixedTime},
                {"slower_for_fixed_cpu_time", SlowerForFixedCpuTime},
                {"large_and_sparse", LargeAndSparse},
                {"sleeps_beside_a_file", SleepsBesideAFile}};
  is_edited = getenv("EDITED") != NULL;
  OpenDevice();
  program = Build(kSource, "");
  for (cl_int i = 0; i < kCount; ++i) input[i] = i + 1;
  a = BufferOf(input, kBytes);
  b = BufferOf(result, kBytes);
  for (size_t i = 0; i < sizeof kCases / sizeof kCases[0]; ++i) {
    if (argc > 1 && strcmp(argv[1], kCases[i].name) == 0) kCases[i].run();
  }
  unsigned checksum = 0;
  for (size_t i = 0; i < sizeof result / sizeof result[0]; ++i)
    checksum = checksum * 31 + (unsigned)result[i];
  if (getenv("SILENT") == NULL) printf("checksum %u\n", checksum);
  return 0;
}
