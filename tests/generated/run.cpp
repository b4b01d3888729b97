#include <algorithm>
#include <bit>
#include <cstring>
#include <thread>

#include "tests/generated/program.hpp"
#include "tests/programs/host.h"

namespace generated {
namespace {

using Kind = Command::Kind;
using Triple = std::array<size_t, 3>;

constexpr size_t kWord = sizeof(cl_uint);
constexpr size_t kWidth = 16;  // of an image, and of a rectangle
constexpr size_t kMostArrays = 8;
constexpr Triple kCorner = {};

struct Buffer {
  Place place;
  cl_mem object = nullptr;
  cl_uint* host = nullptr;  // of zero-copy memory or SVM
};

class LaneRun {
 public:
  LaneRun(const Program& program, int number, cl_program kernels, uint64_t data_seed,
          Result& result)
      : program_(program),
        lane_(program.lanes.at(static_cast<size_t>(number))),
        number_(number),
        kernels_(kernels),
        arrays_(kMostArrays * lane_.count),
        result_(result) {
    Dice dice((program.has_random_inputs ? data_seed : 0) * 10 + static_cast<uint64_t>(number));
    for (cl_uint& word : arrays_)
      word = WordOf(static_cast<double>(1 + dice.Below(100'000)) / (program.has_floats ? 100 : 1));
    seed_ = static_cast<int>(dice.Below(1'000'000));
    for (cl_command_queue& own : queues_) own = clCreateCommandQueue(context, device, 0, nullptr);
    arena_ = clCreateBuffer(context, 0, lane_.buffers.size() * Bytes(), nullptr, nullptr);
    for (const Place place : lane_.buffers) buffers_.push_back(Create(place));
  }

  void Run(bool dirties_memory) {
    for (size_t i = 0; dirties_memory && i < buffers_.size(); ++i) {
      if (buffers_[i].place != Place::kZeroCopy)
        Do({.kind = Kind::kUpload, .target = i, .count = lane_.count, .value = kMostArrays - 1}, 0);
    }
    for (const Command& command : lane_.start) Do(command, 0);
    for (int pass = 0; pass < lane_.passes; ++pass) {
      for (const Command& command : lane_.loop) Do(command, pass);
    }
    for (const Command& command : lane_.end) Do(command, 0);
    Check(clFinish(Queue()));
  }

 private:
  size_t Bytes() const { return lane_.count * kWord; }
  cl_command_queue Queue() const { return queues_[0]; }
  Triple Pixels() const { return {kWidth, lane_.count / kWidth, 1}; }
  cl_uint WordOf(double number) const {
    return program_.has_floats ? std::bit_cast<cl_uint>(static_cast<float>(number))
                               : static_cast<cl_uint>(number);
  }

  Buffer Create(Place place) {
    const cl_buffer_region region{buffers_.size() * Bytes(), Bytes()};
    const cl_image_format format{
        CL_R, program_.has_floats ? cl_uint{CL_FLOAT} : cl_uint{CL_UNSIGNED_INT32}};
    // PoCL 3.1 crashes when it copies between an image and a sub-buffer.
    if (place == Place::kSubBuffer && std::ranges::count(lane_.buffers, Place::kImage) == 0)
      return {place, clCreateSubBuffer(arena_, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr)};
    if (place == Place::kSvm)
      return {place, nullptr,
              static_cast<cl_uint*>(clSVMAlloc(context, CL_MEM_READ_WRITE, Bytes(), 0))};
    if (cl_image_desc shape{}; place == Place::kImage) {
      shape.image_type = CL_MEM_OBJECT_IMAGE2D;
      shape.image_width = kWidth;
      shape.image_height = Pixels()[1];
      return {place, clCreateImage(context, 0, &format, &shape, nullptr, nullptr)};
    }
    if (place != Place::kZeroCopy)
      return {place, clCreateBuffer(context, place == Place::kPinned ? CL_MEM_ALLOC_HOST_PTR : 0,
                                    Bytes(), nullptr, nullptr)};
    auto* const host =
        static_cast<cl_uint*>(std::memset(std::aligned_alloc(1024, Bytes()), 0, Bytes()));
    return {place, clCreateBuffer(context, CL_MEM_USE_HOST_PTR, Bytes(), host, nullptr), host};
  }

  void Do(const Command& command, int pass) {
    if (command.kind == Kind::kUpload) Upload(command);
    if (command.kind == Kind::kFill) Fill(command);
    if (command.kind == Kind::kCopy) Copy(command);
    if (command.kind == Kind::kLaunch) Launch(command);
    if (command.kind == Kind::kFinish) Check(clFinish(Queue()));
    if (command.kind != Kind::kDownload) return;
    std::vector<cl_uint> words(lane_.count);
    Download(command, words.data());
    if (command.value < 0) return;
    std::vector<double> numbers(words.size());
    std::ranges::transform(words, numbers.begin(), [&](cl_uint word) {
      return program_.has_floats ? double{std::bit_cast<float>(word)} : word;
    });
    result_[{number_, command.value, pass}] = result_[{number_, command.value, -1}] = numbers;
  }

  // Lets `use` work on the buffer through a pointer.
  template <typename Use>
  void InHost(const Buffer& buffer, cl_map_flags flags, size_t bytes, Use use) const {
    if (buffer.place == Place::kZeroCopy) {
      Check(clFinish(Queue()));
      use(buffer.host);
    } else if (buffer.place == Place::kSvm) {
      Check(clEnqueueSVMMap(Queue(), CL_TRUE, flags, buffer.host, bytes, 0, nullptr, nullptr));
      use(buffer.host);
      Check(clEnqueueSVMUnmap(Queue(), buffer.host, 0, nullptr, nullptr));
    } else {
      void* const mapped = clEnqueueMapBuffer(Queue(), buffer.object, CL_TRUE, flags, 0, bytes, 0,
                                              nullptr, nullptr, nullptr);
      use(mapped);
      Check(clEnqueueUnmapMemObject(Queue(), buffer.object, mapped, 0, nullptr, nullptr));
    }
  }

  void Upload(const Command& command) {
    const Buffer& buffer = buffers_[command.target];
    const cl_uint* const data = &arrays_.at(static_cast<size_t>(command.value) * lane_.count);
    const size_t bytes = command.count * kWord;
    if (buffer.place == Place::kImage)
      return Check(clEnqueueWriteImage(Queue(), buffer.object, CL_TRUE, kCorner.data(),
                                       Pixels().data(), 0, 0, data, 0, nullptr, nullptr));
    if (command.fetch == Fetch::kMap)
      return InHost(buffer, CL_MAP_WRITE, bytes,
                    [&](void* host) { std::memcpy(host, data, bytes); });
    if (buffer.place == Place::kSvm)
      return Check(
          clEnqueueSVMMemcpy(Queue(), CL_TRUE, buffer.host, data, bytes, 0, nullptr, nullptr));
    Check(clEnqueueWriteBuffer(Queue(), buffer.object, CL_FALSE, 0, bytes, data, 0, nullptr,
                               nullptr));
  }

  void Fill(const Command& command) const {
    const Buffer& buffer = buffers_[command.target];
    const cl_uint word = WordOf(command.value);
    if (buffer.place == Place::kImage)
      return Check(clEnqueueFillImage(Queue(), buffer.object, std::array<cl_uint, 4>{word}.data(),
                                      kCorner.data(), Pixels().data(), 0, nullptr, nullptr));
    Check(buffer.place == Place::kSvm
              ? clEnqueueSVMMemFill(Queue(), buffer.host, &word, kWord, command.count * kWord, 0,
                                    nullptr, nullptr)
              : clEnqueueFillBuffer(Queue(), buffer.object, &word, kWord, 0, command.count * kWord,
                                    0, nullptr, nullptr));
  }

  void Copy(const Command& command) const {
    const Buffer& from = buffers_[command.source];
    const Buffer& to = buffers_[command.target];
    if (to.place == Place::kImage)
      return Check(clEnqueueCopyBufferToImage(Queue(), from.object, to.object, 0, kCorner.data(),
                                              Pixels().data(), 0, nullptr, nullptr));
    if (from.place == Place::kImage)
      return Check(clEnqueueCopyImageToBuffer(Queue(), from.object, to.object, kCorner.data(),
                                              Pixels().data(), 0, 0, nullptr, nullptr));
    if (to.place == Place::kSvm)
      return Check(clEnqueueSVMMemcpy(Queue(), CL_FALSE, to.host + command.first,
                                      from.host + command.source_first, command.count * kWord, 0,
                                      nullptr, nullptr));
    Check(clEnqueueCopyBuffer(Queue(), from.object, to.object, command.source_first * kWord,
                              command.first * kWord, command.count * kWord, 0, nullptr, nullptr));
  }

  void Launch(const Command& command) const {
    cl_kernel kernel = Kernel(kernels_, (command.kernel + program_.suffix).c_str());
    const size_t other = buffers_[command.other].place == Place::kImage ? 0 : command.other;
    for (cl_uint index = 0; const size_t place : {command.source, other, command.target}) {
      const Buffer& buffer = buffers_[place];
      buffer.place == Place::kSvm ? Check(clSetKernelArgSVMPointer(kernel, index++, buffer.host))
                                  : SetMemory(kernel, index++, buffer.object);
    }
    for (cl_uint index = 3;
         const cl_int value :
         {command.takes_seed ? seed_ % (program_.has_floats ? 1000 : 1'000'000) : command.value,
          static_cast<cl_int>(lane_.count)})
      Check(clSetKernelArg(kernel, index++, sizeof value, &value));
    if (command.is_on_other_queue) Check(clFinish(Queue()));
    Check(clEnqueueNDRangeKernel(queues_.at(command.is_on_other_queue ? 1 : 0), kernel, 1,
                                 &command.first, &command.count, &program_.group_size, 0, nullptr,
                                 nullptr));
    if (command.is_on_other_queue) Check(clFinish(queues_[1]));
    clReleaseKernel(kernel);
  }

  void Download(const Command& command, cl_uint* data) const {
    const Buffer& buffer = buffers_[command.target];
    const size_t bytes = command.count * kWord;
    const cl_bool blocks = command.fetch == Fetch::kNonBlocking || command.fetch == Fetch::kPolled
                               ? CL_FALSE
                               : CL_TRUE;
    const auto read = [&](size_t first, size_t count, cl_event* event) {
      Check(buffer.place == Place::kSvm
                ? clEnqueueSVMMemcpy(Queue(), blocks, data + first, buffer.host + first,
                                     count * kWord, 0, nullptr, event)
                : clEnqueueReadBuffer(Queue(), buffer.object, blocks, first * kWord, count * kWord,
                                      data + first, 0, nullptr, event));
    };
    cl_event event = nullptr;
    if (buffer.place == Place::kImage) {
      Check(clEnqueueReadImage(Queue(), buffer.object, blocks, kCorner.data(), Pixels().data(), 0,
                               0, data, 0, nullptr, &event));
    } else if (command.fetch == Fetch::kMap) {
      InHost(buffer, CL_MAP_READ, bytes, [&](const void* host) { std::memcpy(data, host, bytes); });
    } else if (command.fetch == Fetch::kSplit) {
      read(100, command.count - 100, nullptr);
      read(0, 100, nullptr);
    } else if (command.fetch == Fetch::kRectangle && buffer.place != Place::kSvm) {
      // The left columns, and then the right ones.
      constexpr size_t kPitch = kWidth * kWord;
      for (const Triple& origin : {kCorner, Triple{kPitch / 2, 0, 0}})
        Check(clEnqueueReadBufferRect(Queue(), buffer.object, CL_TRUE, origin.data(), origin.data(),
                                      Triple{kPitch / 2, bytes / kPitch, 1}.data(), kPitch, 0,
                                      kPitch, 0, data, 0, nullptr, nullptr));
    } else {
      read(0, command.count, command.fetch == Fetch::kPolled ? &event : nullptr);
    }
    if (command.fetch == Fetch::kNonBlocking) Check(clFinish(Queue()));
    Check(clFlush(Queue()));
    for (cl_int status = CL_QUEUED; command.fetch == Fetch::kPolled && status != CL_COMPLETE;
         std::this_thread::yield())
      Check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                           nullptr));
  }

  const Program& program_;
  const Lane& lane_;
  int number_;
  cl_program kernels_;
  std::vector<cl_uint> arrays_;  // the inputs
  Result& result_;
  int seed_ = 0;
  std::array<cl_command_queue, 2> queues_ = {};
  cl_mem arena_ = nullptr;
  std::vector<Buffer> buffers_;
};

}  // namespace

Result Run(const Program& program, uint64_t data_seed, bool dirties_memory) {
  const char* const source =
#include "kernels.cl.inc"
      ;
  const std::string options = (program.has_floats ? "-DT=float -DFLOATS" : "-DT=uint") +
                              (" -DSUFFIX=" + program.suffix) + program.options;
  cl_program kernels = Build(source, options.c_str());
  std::vector<Result> results(program.lanes.size());
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (int lane = 0; lane < std::ssize(results); ++lane)
      threads.emplace_back([&, lane] {
        LaneRun(program, lane, kernels, data_seed, results[static_cast<size_t>(lane)])
            .Run(dirties_memory);
      });
  }
  for (size_t lane = 1; lane < results.size(); ++lane) results[0].merge(results[lane]);
  return results[0];
}

}  // namespace generated
