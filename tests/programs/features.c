// Each argument names one way of using OpenCL, and the kernel that it launches. It prints a hash of
// each result.

#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"

enum { kCount = 1024, kBytes = kCount * sizeof(cl_int) };

static cl_int numbers[kCount];

static cl_mem Numbers(cl_mem_flags flags) {
  return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, kBytes, numbers, NULL);
}

static cl_mem Empty(cl_mem_flags flags) {
  return clCreateBuffer(context, flags, kBytes, NULL, NULL);
}

static void PrintHash(const cl_int* values) {
  unsigned hash = 0;
  for (size_t i = 0; i < kCount; ++i) hash = hash * 31 + (unsigned)values[i];
  printf("%08x\n", hash);
}

static void Print(cl_mem memory) {
  cl_int values[kCount];
  Check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, kBytes, values, 0, NULL, NULL));
  PrintHash(values);
}

static void Run(cl_kernel kernel, size_t items) {
  Check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

// A kernel of this name that does `out[i] = 3 * in[i] + 1`.
static cl_kernel Triple(const char* name, cl_mem in, cl_mem out) {
  char options[64];
  snprintf(options, sizeof options, "-DNAME=%s", name);
  cl_kernel kernel = Kernel(Build("kernel void NAME(global const int* in, global int* out) {"
                                  "  out[get_global_id(0)] = 3 * in[get_global_id(0)] + 1; }",
                                  options),
                            name);
  SetMemory(kernel, 0, in);
  SetMemory(kernel, 1, out);
  return kernel;
}

static void RunInPlace(cl_program program, const char* name) {
  cl_kernel kernel = Kernel(program, name);
  cl_mem data = Numbers(0);
  SetMemory(kernel, 0, data);
  Run(kernel, kCount);
  Print(data);
}

static void WriteFile(const char* path, const void* content, size_t size) {
  FILE* file = fopen(path, "wb");
  fwrite(content, 1, size, file);
  fclose(file);
}

static void WriteText(const char* path, const char* text) { WriteFile(path, text, strlen(text)); }

// The headers are gone when the program ends, and two of them have one name.
static void Headers(void) {
  mkdir("inc", 0777);
  mkdir("inc/deep", 0777);
  WriteText("inc/a.h", "#pragma once\n#include \"deep/a.h\"\n");
  WriteText("inc/deep/a.h", "#pragma once\n#include \"../a.h\"\n#define STEP 7\n");
  cl_program program = Build(
      "#include <a.h>\nkernel void headers(global int* x) {"
      "  const int t[] = TABLE; x[get_global_id(0)] += STEP + t[1]; }",
      "-I inc -DTABLE={1,2}");
  remove("inc/a.h");
  remove("inc/deep/a.h");
  RunInPlace(program, "headers");
}

static void MacroHeader(void) {
  WriteText("m.h", "#define STEP 9\n");
  RunInPlace(Build("#define FILE \"m.h\"\n#include FILE\n"
                   "kernel void macro_header(global int* x) { x[get_global_id(0)] += STEP; }",
                   "-I ."),
             "macro_header");
}

static void Linked(void) {
  const char* texts[] = {"int add(int x);\n", "int add(int x) { return x + STEP; }",
                         ("#include \"add.h\"\nkernel void linked(global int* x) {"
                          "  x[get_global_id(0)] = add(x[get_global_id(0)]) * STEP; }")};
  const char* header_name = "add.h";
  cl_program parts[3];
  for (int i = 0; i < 3; ++i)
    parts[i] = clCreateProgramWithSource(context, 1, &texts[i], NULL, NULL);
  Check(clCompileProgram(parts[1], 1, &device, "-DSTEP=2", 0, NULL, NULL, NULL, NULL));
  Check(clCompileProgram(parts[2], 1, &device, "-DSTEP=5", 1, parts, &header_name, NULL, NULL));
  RunInPlace(clLinkProgram(context, 1, &device, "", 2, parts + 1, NULL, NULL, NULL), "linked");
}

// From source at first, and from its own cache ever after.
static void Cached(void) {
  size_t size = 0;
  if (access("cached.bin", R_OK) != 0) {
    cl_program program =
        Build("kernel void cached(global int* x) { x[get_global_id(0)] ^= 5; }", "");
    Check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    char* binary = malloc(size);
    Check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    WriteFile("cached.bin", binary, size);
    free(binary);
    RunInPlace(program, "cached");
    return;
  }
  const unsigned char* binary = (const unsigned char*)ReadAll("cached.bin", &size);
  cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
  Check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  RunInPlace(program, "cached");
}

static void Spirv(void) {
  size_t size = 0;
  const char* module = ReadAll("spirv.spv", &size);
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithIL(context, module, size, &status);
  Check(status);
  Check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  RunInPlace(program, "spirv");
}

static void Values(void) {
  cl_kernel kernel = Kernel(
      Build(
          "typedef struct { char a; long b; } Pair; typedef int Word;"
          "kernel void values(global Word* x, Pair p, float4 v, ulong u, Word w, global int* none,"
          "                   local int* shared, constant int* table, float f) {"
          "  shared[get_local_id(0)] = table[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE);"
          "  x[get_global_id(0)] = shared[0] + p.a + p.b + (int)v.w + u % 1001 + w + !none + "
          "isinf(f); }",
          ""),
      "values");
  const struct {
    cl_char a;
    cl_long b;
  } pair = {3, -4};
  const cl_float4 vector = {{1, 2, 3, 4}};
  const cl_ulong large = 0xFFFFFFFFFFFFFFF1;
  const cl_int word = -6;
  const cl_float infinite = CL_INFINITY;
  cl_mem out = Empty(0);
  SetMemory(kernel, 0, out);
  Check(clSetKernelArg(kernel, 1, sizeof pair, &pair));
  Check(clSetKernelArg(kernel, 2, sizeof vector, &vector));
  Check(clSetKernelArg(kernel, 3, sizeof large, &large));
  Check(clSetKernelArg(kernel, 4, sizeof word, &word));
  SetMemory(kernel, 5, NULL);
  Check(clSetKernelArg(kernel, 6, 64 * sizeof(cl_int), NULL));
  SetMemory(kernel, 7, Numbers(CL_MEM_READ_ONLY));
  Check(clSetKernelArg(kernel, 8, sizeof infinite, &infinite));
  const size_t global = kCount;
  const size_t local = 64;
  Check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
  Print(out);
}

static void Twice(void) {
  cl_mem data = Numbers(0);
  Run(Triple("twice", data, data), kCount);
  Print(data);
}

// The kernel reads through one argument what it has written through another.
static void Parts(void) {
  cl_kernel kernel =
      Kernel(Build("kernel void parts(volatile global int* a, volatile global int* b) {"
                   "  const int i = get_global_id(0); a[256 + i] += 100; b[i] *= 2; }",
                   ""),
             "parts");
  cl_mem data = Numbers(0);
  for (cl_uint i = 0; i < 2; ++i) {
    const cl_buffer_region region = {(size_t)1024 * (i + 1), 2048};
    SetMemory(kernel, i, clCreateSubBuffer(data, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
  }
  Run(kernel, 256);
  Print(data);
}

static void Mapped(void) {
  cl_mem in = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kBytes, numbers, NULL);
  cl_mem out = Empty(CL_MEM_ALLOC_HOST_PTR);
  cl_int* values =
      clEnqueueMapBuffer(queue, in, CL_TRUE, CL_MAP_WRITE, 0, kBytes, 0, NULL, NULL, NULL);
  values[5] = -5;
  Check(clEnqueueUnmapMemObject(queue, in, values, 0, NULL, NULL));
  Run(Triple("mapped", in, out), kCount);
  PrintHash(clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_READ, 0, kBytes, 0, NULL, NULL, NULL));
}

static void Unreadable(void) {
  cl_mem hidden = Empty(CL_MEM_HOST_NO_ACCESS);
  cl_mem out = Empty(0);
  Run(Triple("unreadable", Numbers(CL_MEM_HOST_WRITE_ONLY), hidden), kCount);
  Check(clEnqueueCopyBuffer(queue, hidden, out, 0, 0, kBytes, 0, NULL, NULL));
  Print(out);
}

static void Images(void) {
  cl_kernel kernel = Kernel(
      Build("kernel void images(read_only image2d_array_t in, sampler_t s, write_only image2d_t "
            "out) {"
            "  const int2 p = (int2)(get_global_id(0), get_global_id(1));"
            "  write_imagef(out, p, read_imagef(in, s, (float4)(p.x / 8.0f, p.y / 8.0f, 1, 0))); }",
            ""),
      "images");
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc layers = {.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                .image_width = 32,
                                .image_height = 16,
                                .image_array_size = 2};
  const cl_image_desc plane = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 32, .image_height = 32};
  cl_mem out = clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &plane, NULL, NULL);
  cl_sampler sampler =
      clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, NULL);
  SetMemory(kernel, 0,
            clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
                          &format, &layers, numbers, NULL));
  Check(clSetKernelArg(kernel, 1, sizeof(cl_sampler), &sampler));
  SetMemory(kernel, 2, out);
  const size_t corner[3] = {0};
  const size_t pixels[3] = {32, 32, 1};
  cl_int values[kCount];
  Check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, pixels, NULL, 0, NULL, NULL));
  Check(clEnqueueReadImage(queue, out, CL_TRUE, corner, pixels, 0, 0, values, 0, NULL, NULL));
  PrintHash(values);
}

static void Offset(void) {
  cl_mem out = Numbers(0);
  const size_t half = kCount / 2;
  Check(clEnqueueNDRangeKernel(queue, Triple("offset", Numbers(0), out), 1, &half, &half, NULL, 0,
                               NULL, NULL));
  Print(out);
}

// On an out-of-order queue, behind an event that is set only after the launch.
static void HeldBack(void) {
  cl_command_queue other =
      clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  cl_mem in = Empty(0);
  cl_mem out = Empty(0);
  cl_kernel kernel = Triple("held_back", in, out);
  cl_event start = clCreateUserEvent(context, NULL);
  cl_event written = NULL;
  const size_t items = kCount;
  Check(clEnqueueWriteBuffer(other, in, CL_FALSE, 0, kBytes, numbers, 1, &start, &written));
  Check(clEnqueueNDRangeKernel(other, kernel, 1, NULL, &items, NULL, 1, &written, NULL));
  Check(clSetUserEventStatus(start, CL_COMPLETE));
  Check(clFinish(other));
  Print(out);
}

static void* RunOnOwnQueue(void* kernel) {
  cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
  const size_t items = kCount;
  for (int i = 0; i < 20; ++i)
    Check(clEnqueueNDRangeKernel(own, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  Check(clFinish(own));
  return NULL;
}

static void Threads(void) {
  pthread_t threads[3];
  cl_mem data[3];
  for (int i = 0; i < 3; ++i) {
    data[i] = Numbers(0);
    pthread_create(&threads[i], NULL, RunOnOwnQueue, Triple("threads", data[i], data[i]));
  }
  for (int i = 0; i < 3; ++i) {
    pthread_join(threads[i], NULL);
    Print(data[i]);
  }
}

static pthread_mutex_t callback_mutex = PTHREAD_MUTEX_INITIALIZER;

static void CL_CALLBACK TakeMutex(cl_event event, cl_int status, void* mutex) {
  (void)event;
  Check(status);
  pthread_mutex_lock(mutex);
  pthread_mutex_unlock(mutex);
}

// It launches while it holds a mutex that an earlier command's callback waits for.
static void Callback(void) {
  cl_mem out = Empty(0);
  cl_kernel kernel = Triple("callback", Numbers(0), out);
  cl_event start = clCreateUserEvent(context, NULL);
  cl_event done = NULL;
  cl_mem other = Empty(0);
  Check(clEnqueueWriteBuffer(queue, other, CL_FALSE, 0, kBytes, numbers, 1, &start, &done));
  Check(clSetEventCallback(done, CL_COMPLETE, TakeMutex, &callback_mutex));
  pthread_mutex_lock(&callback_mutex);
  Check(clSetUserEventStatus(start, CL_COMPLETE));
  Run(kernel, kCount);
  pthread_mutex_unlock(&callback_mutex);
  Print(out);
}

static void RunOnSvm(const char* name, int holds_pointer) {
  cl_int* block = clSVMAlloc(context, CL_MEM_READ_WRITE, kBytes, 0);
  cl_kernel kernel = Triple(name, NULL, NULL);
  Check(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, block, kBytes, 0, NULL, NULL));
  memcpy(block, numbers, kBytes);
  if (holds_pointer) memcpy(block + kCount - 2, &block, sizeof block);
  Check(clEnqueueSVMUnmap(queue, block, 0, NULL, NULL));
  Check(clSetKernelArgSVMPointer(kernel, 0, block + 3));
  Check(clSetKernelArgSVMPointer(kernel, 1, block + 515));
  Run(kernel, 256);
  Check(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, block, kBytes, 0, NULL, NULL));
  if (!holds_pointer) PrintHash(block);
}

static void Svm(void) { RunOnSvm("svm", 0); }
static void SvmPointers(void) { RunOnSvm("svm_pointers", 1); }

// POSIX allows what ISO C does not: a function's address in a pointer to data.
static void FindExtension(const char* name, void* function) {
  cl_platform_id platform = NULL;
  Check(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
  *(void**)function = clGetExtensionFunctionAddressForPlatform(platform, name);
  Check(*(void**)function != NULL ? CL_SUCCESS : CL_INVALID_OPERATION);
}

static void Usm(void) {
  clHostMemAllocINTEL_fn in_host = NULL;
  clDeviceMemAllocINTEL_fn on_device = NULL;
  clEnqueueMemcpyINTEL_fn copy = NULL;
  clSetKernelArgMemPointerINTEL_fn set = NULL;
  clMemBlockingFreeINTEL_fn release = NULL;
  FindExtension("clHostMemAllocINTEL", &in_host);
  FindExtension("clDeviceMemAllocINTEL", &on_device);
  FindExtension("clEnqueueMemcpyINTEL", &copy);
  FindExtension("clSetKernelArgMemPointerINTEL", &set);
  FindExtension("clMemBlockingFreeINTEL", &release);
  cl_int* in = on_device(context, device, NULL, kBytes, 0, NULL);
  cl_int* out = on_device(context, device, NULL, kBytes, 0, NULL);
  cl_int* staged = in_host(context, NULL, kBytes, 0, NULL);
  cl_kernel kernel = Triple("usm", NULL, NULL);
  Check(copy(queue, CL_TRUE, in, numbers, kBytes, 0, NULL, NULL));
  Check(set(kernel, 0, in));
  Check(set(kernel, 1, out));
  Run(kernel, kCount);
  Check(copy(queue, CL_TRUE, staged, out, kBytes, 0, NULL, NULL));
  PrintHash(staged);
  Check(release(context, in));
}

static void UnknownBuffer(void) {
  cl_mem (*create)(cl_context, cl_mem_flags, size_t, void*, cl_int*) = NULL;
  FindExtension("clCreateBufferUNKNOWN", &create);
  cl_mem out = create(context, CL_MEM_READ_WRITE, kBytes, NULL, NULL);
  Run(Triple("unknown_buffer", Numbers(0), out), kCount);
  Print(out);
}

// It reads the lower half of a buffer through an image, and writes the upper half.
static void ImageOverBuffer(void) {
  cl_kernel kernel =
      Kernel(Build("kernel void image_over_buffer(global int* x, read_only image1d_buffer_t in) {"
                   "  const int i = get_global_id(0); x[512 + i] = read_imagei(in, i / 4).y; }",
                   ""),
             "image_over_buffer");
  cl_mem data = Numbers(0);
  const cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
  const cl_image_desc line = {
      .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = kCount / 8, .buffer = data};
  SetMemory(kernel, 0, data);
  SetMemory(kernel, 1, clCreateImage(context, CL_MEM_READ_ONLY, &format, &line, NULL, NULL));
  Run(kernel, kCount / 2);
  Print(data);
}

static void Variables(void) {
  cl_program program = Build(
      "global int gain = 1;"
      "kernel void set_gain(global int* x) { if (get_global_id(0) == 0) { gain = x[1]; x[0] = 1; } "
      "}"
      "kernel void variables(global int* x) { x[get_global_id(0)] ^= gain; }",
      "-cl-std=CL3.0");
  RunInPlace(program, "set_gain");
  RunInPlace(program, "variables");
}

static void Uneven(void) {
  cl_kernel kernel =
      Kernel(Build("kernel void uneven(global int* x) { x[get_global_id(0)] = get_local_size(0); }",
                   "-cl-std=CL3.0"),
             "uneven");
  cl_mem data = Numbers(0);
  const size_t global = kCount;
  const size_t local = 100;
  SetMemory(kernel, 0, data);
  Check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
  Print(data);
}

// Large zero-copy memory gets its result from the last of many launches, and is never downloaded.
static void LateResult(void) {
  enum { kMany = 1 << 19, kLaunches = 40 };
  cl_kernel kernel = Kernel(Build("kernel void late_result(global int* x, int value) { if (value > "
                                  "0) x[get_global_id(0)] = value; }",
                                  ""),
                            "late_result");
  SetMemory(
      kernel, 0,
      clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kMany * sizeof(cl_int),
                     memset(aligned_alloc(4096, kMany * sizeof(cl_int)), 0, kMany * sizeof(cl_int)),
                     NULL));
  for (int i = 1; i <= kLaunches; ++i) {
    const cl_int value = i < kLaunches ? 0 : getenv("OTHER") != NULL ? 2 : 1;
    Check(clSetKernelArg(kernel, 1, sizeof value, &value));
    Run(kernel, kMany);
    Check(clFinish(queue));
  }
}

// Random numbers, which the host writes without a command unless OTHER is set.
static void WriteInPlace(cl_int* host) {
  for (int i = 0; getenv("OTHER") == NULL && i < kCount; ++i) host[i] = getpid() + i;
}

static void PartialWrite(void) {
  cl_int* host = memset(aligned_alloc(4096, kBytes), 0, kBytes);
  cl_mem in = clCreateBuffer(context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, kBytes, host, NULL);
  cl_mem out = Empty(0);
  WriteInPlace(host);
  Check(clEnqueueWriteBuffer(queue, in, CL_FALSE, 0, sizeof *host, numbers, 0, NULL, NULL));
  Run(Triple("partial_write", in, out), kCount);
  Print(out);
}

static void PartialFill(void) {
  cl_int* in = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, kBytes, 0);
  cl_mem out = Empty(0);
  cl_kernel kernel = Triple("partial_fill", NULL, out);
  Check(clSetKernelArgSVMPointer(kernel, 0, in));
  WriteInPlace(in);
  Check(clEnqueueSVMMemFill(queue, in, numbers, sizeof *in, sizeof *in, 0, NULL, NULL));
  Check(clFinish(queue));
  Run(kernel, kCount);
  Print(out);
}

// It asked for no profiling, and must get none.
static void Unprofiled(void) {
  cl_command_queue_properties properties = 0;
  cl_event event = NULL;
  cl_ulong end = 0;
  Check(clEnqueueTask(queue, Triple("unprofiled", Numbers(0), Empty(0)), 0, NULL, &event));
  Check(clWaitForEvents(1, &event));
  Check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
  printf("%d %d\n", (int)properties,
         clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
}

// Four buffers that the program has released, and that their parts keep alive.
static void Arenas(void) {
  const cl_buffer_region region = {0, kBytes / 2};
  for (int i = 0; i < 4; ++i) {
    cl_mem arena = Empty(0);
    clCreateSubBuffer(arena, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    clReleaseMemObject(arena);
  }
}

// Six buffers that the program releases while their launches are queued, three before each wait.
static void Queued(void) {
  cl_kernel kernel = Kernel(Build("kernel void queued(global int* x) { x[0] = 1; }", ""), "queued");
  const size_t one = 1;
  for (int i = 1; i <= 6; ++i) {
    cl_mem memory = Empty(0);
    SetMemory(kernel, 0, memory);
    Check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
    clReleaseMemObject(memory);
    if (i % 3 == 0) clFinish(queue);
  }
}

// Stays alive until it is killed, so that clgate is sure to see it.
static void Linger(void) { pause(); }

static const struct {
  const char* name;
  void (*run)(void);
} kFeatures[] = {{"headers", Headers},
                 {"macro_header", MacroHeader},
                 {"linked", Linked},
                 {"cached", Cached},
                 {"spirv", Spirv},
                 {"values", Values},
                 {"twice", Twice},
                 {"parts", Parts},
                 {"mapped", Mapped},
                 {"unreadable", Unreadable},
                 {"images", Images},
                 {"offset", Offset},
                 {"held_back", HeldBack},
                 {"threads", Threads},
                 {"callback", Callback},
                 {"svm", Svm},
                 {"svm_pointers", SvmPointers},
                 {"usm", Usm},
                 {"late_result", LateResult},
                 {"partial_write", PartialWrite},
                 {"partial_fill", PartialFill},
                 {"unknown_buffer", UnknownBuffer},
                 {"image_over_buffer", ImageOverBuffer},
                 {"variables", Variables},
                 {"uneven", Uneven},
                 {"arenas", Arenas},
                 {"queued", Queued},
                 {"unprofiled", Unprofiled},
                 {"linger", Linger}};

int main(int argc, char** argv) {
  for (int i = 0; i < kCount; ++i) numbers[i] = i * 40503;
  OpenDevice();
  for (int i = 1; i < argc; ++i) {
    for (size_t j = 0; j < sizeof kFeatures / sizeof kFeatures[0]; ++j) {
      if (strcmp(argv[i], kFeatures[j].name) == 0) kFeatures[j].run();
    }
  }
  // As Python's child processes do.
  fflush(stdout);
  _exit(0);
}
