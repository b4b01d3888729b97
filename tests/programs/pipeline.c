// Runs the plan in a file, which is its argument, $PLAN or "plan". The kernels are in that name
// with ".cl" added.
//
//   build [OPTION]
//   try_build          builds a source with a mistake, and goes on
//   clear NAME
//   buffer NAME FLOATS index|random|empty
//   launch KERNEL GLOBAL LOCAL TIMES ARGUMENT...
//   download NAME      prints the buffer's sum
//   fetch NAME         downloads it, and does no more
//   roundtrip NAME     downloads it, and uploads it again
//   double FROM TO     downloads one, and uploads twice its values to the other
//   print BYTES        prints a line of that length
//
// An argument is a buffer's name, an int, `seed` for a random int, or `pass` for the launch's
// number. A GLOBAL of 0 is 1 more in each launch.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "host.h"

enum { kMostBuffers = 16, kMostArguments = 8 };

static struct Buffer {
  const char* name;
  size_t count;
  float* values;
  cl_mem memory;
} buffers[kMostBuffers];
static size_t buffer_count;
static char* source;
static cl_program program;

static char* Word(void) { return strtok(NULL, " "); }
static size_t Number(void) { return strtoul(Word(), NULL, 10); }

static struct Buffer* Find(const char* name) {
  for (size_t i = 0; i < buffer_count; ++i) {
    if (strcmp(buffers[i].name, name) == 0) return &buffers[i];
  }
  return NULL;
}

static void Upload(const struct Buffer* buffer) {
  Check(clEnqueueWriteBuffer(queue, buffer->memory, CL_TRUE, 0, buffer->count * sizeof(float),
                             buffer->values, 0, NULL, NULL));
}

static struct Buffer* Download(struct Buffer* buffer) {
  Check(clEnqueueReadBuffer(queue, buffer->memory, CL_TRUE, 0, buffer->count * sizeof(float),
                            buffer->values, 0, NULL, NULL));
  return buffer;
}

static void Double(void) {
  const struct Buffer* from = Download(Find(Word()));
  const struct Buffer* to = Find(Word());
  for (size_t i = 0; i < to->count; ++i) to->values[i] = 2 * from->values[i];
  Upload(to);
}

static void Clear(const struct Buffer* buffer) {
  const float zero = 0;
  Check(clEnqueueFillBuffer(queue, buffer->memory, &zero, sizeof zero, 0,
                            buffer->count * sizeof zero, 0, NULL, NULL));
}

static void TryBuild(void) {
  const char* text = "mistake";
  clBuildProgram(clCreateProgramWithSource(context, 1, &text, NULL, NULL), 0, NULL, "", NULL, NULL);
}

static void AddBuffer(void) {
  struct Buffer* buffer = &buffers[buffer_count++];
  buffer->name = Word();
  buffer->count = Number();
  buffer->values = calloc(buffer->count, sizeof(float));
  buffer->memory =
      clCreateBuffer(context, CL_MEM_READ_WRITE, buffer->count * sizeof(float), NULL, NULL);
  const char* fill = Word();
  if (strcmp(fill, "empty") == 0) return;
  const int is_random = strcmp(fill, "random") == 0;
  for (size_t i = 0; i < buffer->count; ++i)
    buffer->values[i] = (float)((is_random ? (size_t)rand() : i + buffer_count) % 1000) / 8;
  Upload(buffer);
}

static void Launch(void) {
  cl_kernel kernel = Kernel(program, Word());
  const size_t global = Number();
  const size_t local = Number();
  const size_t times = Number();
  cl_uint index_of_pass = kMostArguments;
  cl_uint index = 0;
  for (const char* word = Word(); word != NULL; word = Word(), ++index) {
    const cl_int value = strcmp(word, "seed") == 0 ? rand() % 1000 : atoi(word);
    if (strcmp(word, "pass") == 0) index_of_pass = index;
    if (Find(word) != NULL) {
      SetMemory(kernel, index, Find(word)->memory);
    } else {
      Check(clSetKernelArg(kernel, index, sizeof value, &value));
    }
  }
  for (size_t pass = 0; pass < times; ++pass) {
    const cl_int number = (cl_int)pass;
    const size_t items = global > 0 ? global : pass + 1;
    if (index_of_pass < index) Check(clSetKernelArg(kernel, index_of_pass, sizeof number, &number));
    Check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, local > 0 ? &local : NULL, 0, NULL,
                                 NULL));
    if (pass % 1000 == 999) Check(clFinish(queue));
  }
  clReleaseKernel(kernel);
}

static void PrintSum(const struct Buffer* buffer) {
  double sum = 0;
  for (size_t i = 0; i < buffer->count; ++i) sum += buffer->values[i];
  printf("%s %.9g\n", buffer->name, sum);
}

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : getenv("PLAN");
  char name[4096];
  snprintf(name, sizeof name, "%s.cl", path != NULL ? path : "plan");
  source = ReadAll(name, NULL);
  srand((unsigned)time(NULL));
  OpenDevice();
  char* rest = ReadAll(path != NULL ? path : "plan", NULL);
  for (char* line = strsep(&rest, "\n;"); line != NULL; line = strsep(&rest, "\n;")) {
    const char* verb = strtok(line, " ");
    if (verb == NULL) continue;
    if (strcmp(verb, "build") == 0) program = Build(source, Word());
    if (strcmp(verb, "try_build") == 0) TryBuild();
    if (strcmp(verb, "clear") == 0) Clear(Find(Word()));
    if (strcmp(verb, "buffer") == 0) AddBuffer();
    if (strcmp(verb, "launch") == 0) Launch();
    if (strcmp(verb, "download") == 0) PrintSum(Download(Find(Word())));
    if (strcmp(verb, "fetch") == 0) Download(Find(Word()));
    if (strcmp(verb, "double") == 0) Double();
    if (strcmp(verb, "print") == 0) printf("%0*d\n", (int)Number(), 0);
    if (strcmp(verb, "roundtrip") == 0) Upload(Download(Find(Word())));
  }
  Check(clFinish(queue));
  return 0;
}
