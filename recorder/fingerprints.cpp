#include "recorder/fingerprints.hpp"

#include <algorithm>
#include <memory>

#include "recorder/recorder.hpp"
#include "store/blob_name.hpp"

namespace clgate::recorder {
namespace {

// The blocks are first copied into a buffer of this many, since the program's own may be one that
// no kernel may read.
constexpr size_t kBlocksAtOnce = 32;
constexpr size_t kItemsOfBlock = 256;
constexpr size_t kBytesOfSums = kItemsOfBlock * sizeof(cl_ulong4);  // of one block

// Every step is one-to-one, so a change in a single word always shows.
constexpr const char* kSource = R"(
kernel void clgate_fingerprint(global const ulong4* data, global ulong4* sums, uint first) {
  const size_t block = get_global_id(0) / ITEMS, item = get_global_id(0) % ITEMS;
  ulong4 sum = 1;
  for (size_t i = item; i < WORDS; i += ITEMS) {
    sum = (sum ^ data[block * WORDS + i]) * 0x9E3779B97F4A7C15UL;
    sum = (sum ^ (sum >> 32)) * 0xD6E8FEB86659FD93UL;
    sum ^= sum >> 29;
  }
  sums[(first + block) * ITEMS + item] = sum;
})";

template <typename Object>
auto Owned(Object* object, cl_int (*release)(Object*)) {
  return std::unique_ptr<Object, decltype(release)>(object, release);
}

cl_kernel NewKernel(cl_context context, cl_device_id device) {
  const cl_icd_dispatch& driver = DriverOf(context);
  const char* source = kSource;
  const auto program =
      Owned(driver.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr),
            driver.clReleaseProgram);
  const std::string options = "-DITEMS=" + std::to_string(kItemsOfBlock) +
                              " -DWORDS=" + std::to_string(kBytesOfBlobBlock / sizeof(cl_ulong4));
  if (!program || driver.clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr,
                                        nullptr) != CL_SUCCESS)
    return nullptr;
  return driver.clCreateKernel(program.get(), "clgate_fingerprint", nullptr);
}

}  // namespace

std::vector<std::string> FingerprintsOf(const Region& region, cl_command_queue queue) {
  constexpr auto kQuery = &cl_icd_dispatch::clGetCommandQueueInfo;
  auto* const device = Info<cl_device_id, kQuery>(queue, CL_QUEUE_DEVICE);
  auto* const context = Info<cl_context, kQuery>(queue, CL_QUEUE_CONTEXT);
  const size_t blocks = region.record.bytes / kBytesOfBlobBlock;
  const auto type = Info<cl_device_type, &cl_icd_dispatch::clGetDeviceInfo>(device, CL_DEVICE_TYPE);
  if (region.object == nullptr || blocks < kBlocksAtOnce || (type & CL_DEVICE_TYPE_CPU) != 0)
    return {};

  const cl_icd_dispatch& driver = DriverOf(queue);
  const auto new_buffer = [&](size_t bytes) {
    return Owned(driver.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr),
                 driver.clReleaseMemObject);
  };
  const auto in_order =
      Owned(driver.clCreateCommandQueue(context, device, 0, nullptr), driver.clReleaseCommandQueue);
  const auto kernel = Owned(NewKernel(context, device), driver.clReleaseKernel);
  const auto copy = new_buffer(kBlocksAtOnce * kBytesOfBlobBlock);
  const auto sums = new_buffer(blocks * kBytesOfSums);
  const auto set = [&](cl_uint index, auto value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are handles.
    return Succeeded(driver.clSetKernelArg(kernel.get(), index, sizeof value, &value));
  };
  if (!in_order || !kernel || !copy || !sums) return {};
  bool has_worked = set(0, copy.get()) && set(1, sums.get());
  for (size_t first = 0; has_worked && first < blocks; first += kBlocksAtOnce) {
    const size_t count = std::min(kBlocksAtOnce, blocks - first), items = count * kItemsOfBlock;
    has_worked =
        Succeeded(driver.clEnqueueCopyBuffer(in_order.get(), region.object, copy.get(),
                                             region.offset + first * kBytesOfBlobBlock, 0,
                                             count * kBytesOfBlobBlock, 0, nullptr, nullptr)) &&
        set(2, static_cast<cl_uint>(first)) &&
        Succeeded(driver.clEnqueueNDRangeKernel(in_order.get(), kernel.get(), 1, nullptr, &items,
                                                nullptr, 0, nullptr, nullptr));
  }
  std::string all(blocks * kBytesOfSums, '\0');
  has_worked = has_worked &&
               Succeeded(driver.clEnqueueReadBuffer(in_order.get(), sums.get(), CL_TRUE, 0,
                                                    all.size(), all.data(), 0, nullptr, nullptr));
  driver.clFinish(in_order.get());

  std::vector<std::string> fingerprints;
  for (size_t block = 0; has_worked && block < blocks; ++block) {
    fingerprints.push_back(
        BlockDigest(std::string_view(all).substr(block * kBytesOfSums, kBytesOfSums)));
    has_worked = !fingerprints.back().empty();  // or the kernel has not run
  }
  return has_worked ? fingerprints : std::vector<std::string>();
}

}  // namespace clgate::recorder
