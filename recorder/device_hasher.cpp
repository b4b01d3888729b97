#include "recorder/device_hasher.hpp"

#include <algorithm>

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
std::shared_ptr<Object> Owned(Object* object, cl_int (*release)(Object*)) {
  return object == nullptr ? nullptr : std::shared_ptr<Object>(object, release);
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

DeviceHasher::DeviceHasher(cl_command_queue queue)
    : device_(Info<cl_device_id, &cl_icd_dispatch::clGetCommandQueueInfo>(queue, CL_QUEUE_DEVICE)),
      context_(Info<cl_context, &cl_icd_dispatch::clGetCommandQueueInfo>(queue, CL_QUEUE_CONTEXT)) {
}

std::shared_ptr<_cl_mem> DeviceHasher::NewBuffer(size_t bytes) const {
  const cl_icd_dispatch& driver = DriverOf(context_);
  return Owned(driver.clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, nullptr),
               driver.clReleaseMemObject);
}

bool DeviceHasher::Prepare() {
  const cl_icd_dispatch& driver = DriverOf(context_);
  if (!in_order_) {
    in_order_ = Owned(driver.clCreateCommandQueue(context_, device_, 0, nullptr),
                      driver.clReleaseCommandQueue);
    kernel_ = Owned(NewKernel(context_, device_), driver.clReleaseKernel);
    copy_ = NewBuffer(kBlocksAtOnce * kBytesOfBlobBlock);
  }
  return in_order_ && kernel_ && copy_;
}

std::vector<std::string> DeviceHasher::FingerprintsOf(const Region& region) {
  const size_t blocks = region.record.bytes / kBytesOfBlobBlock;
  const auto type =
      Info<cl_device_type, &cl_icd_dispatch::clGetDeviceInfo>(device_, CL_DEVICE_TYPE);
  if (region.object == nullptr || blocks < kBlocksAtOnce || (type & CL_DEVICE_TYPE_CPU) != 0 ||
      !Prepare())
    return {};

  const cl_icd_dispatch& driver = DriverOf(context_);
  const auto sums = NewBuffer(blocks * kBytesOfSums);
  const auto set = [&](cl_uint index, auto value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are handles.
    return Succeeded(driver.clSetKernelArg(kernel_.get(), index, sizeof value, &value));
  };
  bool has_worked = sums && set(0, copy_.get()) && set(1, sums.get());
  for (size_t first = 0; has_worked && first < blocks; first += kBlocksAtOnce) {
    const size_t count = std::min(kBlocksAtOnce, blocks - first), items = count * kItemsOfBlock;
    has_worked =
        Succeeded(driver.clEnqueueCopyBuffer(in_order_.get(), region.object, copy_.get(),
                                             region.offset + first * kBytesOfBlobBlock, 0,
                                             count * kBytesOfBlobBlock, 0, nullptr, nullptr)) &&
        set(2, static_cast<cl_uint>(first)) &&
        Succeeded(driver.clEnqueueNDRangeKernel(in_order_.get(), kernel_.get(), 1, nullptr, &items,
                                                nullptr, 0, nullptr, nullptr));
  }
  std::string all(blocks * kBytesOfSums, '\0');
  has_worked = has_worked &&
               Succeeded(driver.clEnqueueReadBuffer(in_order_.get(), sums.get(), CL_TRUE, 0,
                                                    all.size(), all.data(), 0, nullptr, nullptr));
  driver.clFinish(in_order_.get());

  std::vector<std::string> fingerprints;
  for (size_t block = 0; has_worked && block < blocks; ++block) {
    fingerprints.push_back(BlockDigest(all.substr(block * kBytesOfSums, kBytesOfSums)));
    has_worked = !fingerprints.back().empty();  // or the kernel has not run
  }
  return has_worked ? fingerprints : std::vector<std::string>();
}

}  // namespace clgate::recorder
