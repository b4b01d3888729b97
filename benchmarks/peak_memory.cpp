// The ceilings of moving `size` 32-bit values: within the device, and between it and the host.

#include <fmt/format.h>

#include <numeric>

#include "benchmarks/elementwise.hpp"
#include "clgate/fixture.hpp"

namespace clgate {
namespace {

// The driver's buffer copy, or a kernel that copies. On PoCL the first is one memcpy on one core.
class DeviceCopy : public Fixture {
  void Prepare() override {
    uses_kernel_ = Text("variant") == "stream";
    if (uses_kernel_)
      kernel_ =
          ElementwiseKernel(device(), "peak_stream.cl", "stream", Count("size"), Number("wg"));
    in_ = device().RandomInput<float>(Count("size"));
    out_ = device().Output<float>(in_.size());
    Declare({.bytes = 2 * static_cast<double>(in_.initial().size_bytes())});
  }

  void Enqueue() override {
    if (uses_kernel_) return kernel_.Launch(queue(), in_.size(), in_, out_);
    queue().Copy(in_, out_, in_.initial().size_bytes());
  }

  void Check() override {
    ExpectEqual("out", device().Download(out_), [&](size_t i) { return in_[i]; });
  }

  bool uses_kernel_ = false;
  ElementwiseKernel kernel_;
  Array<float> in_, out_;
};

// Reading alone, which a GPU's memory does faster than a mix of reading and writing.
class DeviceSum : public Fixture {
  static constexpr size_t kWidth = 4;
  static constexpr size_t kLoads = 64;
  static constexpr size_t kGpuSpread = 256;  // so that neighbouring work-items read neighbours

  // The size is rounded up to whole work-items on any device.
  void Prepare() override {
    spread_ = device().is_cpu() ? 1 : kGpuSpread;
    kernel_ = device().Kernel(
        {{"peak_sum.cl"}, fmt::format("-DLOADS={} -DSPREAD={}", kLoads, spread_)}, "sum");
    const size_t unit = kWidth * kLoads * kGpuSpread;
    in_ = device().RandomInput<uint32_t>(Product({DivideUp(Count("size"), unit), unit}));
    out_ = device().Output<uint32_t>(in_.size() / (kWidth * kLoads));
    SetArgs(kernel_, in_, out_);
    Declare({.bytes = static_cast<double>(sizeof(uint32_t) * (in_.size() + out_.size()))});
  }

  void Enqueue() override { queue().Launch(kernel_, Cover(out_.size(), 0)); }

  void Check() override {
    ExpectEqual("out", device().Download(out_), [&](size_t item) {
      const size_t first = item / spread_ * spread_ * kLoads + item % spread_;
      uint32_t total = 0;
      for (size_t i = 0; i < kLoads; ++i) {
        const uint32_t* vector = &in_[(first + i * spread_) * kWidth];
        total = std::accumulate(vector, vector + kWidth, total);
      }
      return total;
    });
  }

  size_t spread_ = 1;
  cl::Kernel kernel_;
  Array<uint32_t> in_, out_;
};

HostMemory MemoryOf(const std::string& variant) {
  return variant.ends_with("_pinned") ? HostMemory::kPinned : HostMemory::kPageable;
}

// An upload, a download, or both at once, which few links carry at twice the rate of one.
class Transfer : public Fixture {
  void Prepare() override {
    const std::string& variant = Text("variant");
    const size_t size = Count("size");
    uploads_ = variant.starts_with("upload") || variant.starts_with("both");
    downloads_ = variant.starts_with("download") || variant.starts_with("both");
    if (uploads_) {
      host_in_ = device().RandomHostInput<float>(size, MemoryOf(variant));
      device_out_ = device().Output<float>(size);
    }
    if (downloads_) {
      device_in_ = device().RandomInput<float>(size);
      host_out_ = device().HostOutput<float>(size, MemoryOf(variant));
    }
    Declare({.bytes = static_cast<double>(host_in_.size_bytes() + host_out_.size_bytes())});
  }

  void Enqueue() override {
    if (uploads_) queue().Write(device_out_, host_in_);
    if (downloads_) queue(uploads_ ? 1 : 0).Read(device_in_, host_out_);
  }

  void Check() override {
    if (uploads_) {
      ExpectEqual("out", device().Download(device_out_), [&](size_t i) { return host_in_[i]; });
    }
    if (downloads_) ExpectEqual("out", host_out_, [&](size_t i) { return device_in_[i]; });
  }

  bool uploads_ = false, downloads_ = false;
  std::span<const float> host_in_;
  std::span<float> host_out_;
  Array<float> device_in_, device_out_;
};

const Registration<DeviceCopy> kCopy({
    .family = "peak",
    .timed_by = TimedBy::kTransfers,
    .smoke = {"variant=copy size=250001"},  // long enough for a timer that ticks in microseconds
    .full = {"variant=copy size=64Mi"},
});

const Registration<DeviceCopy> kStream({
    .family = "peak",
    .smoke = {"variant=stream size=1001 wg=64"},
    .full = {"variant=stream size=64Mi wg=256"},
});

const Registration<DeviceSum> kSum({
    .family = "peak",
    .smoke = {"variant=sum size=64Ki"},
    .full = {"variant=sum size=512Mi"},
});

// By the host, since a driver may stage pageable memory before the command's START.
const Registration<Transfer> kTransfer({
    .family = "peak",
    .timed_by = TimedBy::kHost,
    .smoke = {"variant=upload_pageable,upload_pinned,download_pageable,download_pinned size=1001",
              "variant=both_pinned size=1001"},
    .full = {"variant=upload_pageable,upload_pinned,download_pageable,download_pinned size=64Mi",
             "variant=both_pinned size=64Mi"},
});

}  // namespace
}  // namespace clgate
