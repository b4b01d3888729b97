// r[i] = a[i] * b[i] on host arrays, which pass through the device `batch` elements at a time.

#include <algorithm>
#include <vector>

#include "benchmarks/elementwise.hpp"
#include "benchmarks/references.hpp"
#include "clgate/fixture.hpp"

namespace clgate {
namespace {

// One to upload, one to compute and one to download.
constexpr size_t kTunedQueues = 3;

// Rare enough to keep the queues full, and often enough that events do not pile up in the driver.
constexpr size_t kTunedBatchesPerWait = 32;

class MultiplyStream : public Fixture {
  void Prepare() override {
    is_tuned_ = Text("variant") == "tuned";
    batch_ = std::min(Count("batch"), Count("size"));
    kernel_ = ElementwiseKernel(device(), "multiply.cl", Text("variant"), batch_, Number("wg"));
    const HostMemory memory = is_tuned_ ? HostMemory::kPinned : HostMemory::kPageable;
    a_ = device().RandomHostInput<float>(Count("size"), memory);
    b_ = device().RandomHostInput<float>(a_.size(), memory);
    r_ = device().HostOutput<float>(a_.size(), memory);
    const auto buffer = [&] { return device().Scratch<float>(batch_); };
    for (size_t i = 0; i < (is_tuned_ ? kTunedQueues : 1); ++i) {
      lanes_.push_back({&queue(i), buffer(), buffer(), buffer()});
    }
    const auto items = static_cast<double>(r_.size());
    Declare({.bytes = 3 * sizeof(float) * items, .items = items, .flops = items});
  }

  void Enqueue() override {
    const size_t batches_per_wait = is_tuned_ ? kTunedBatchesPerWait : 1;
    for (size_t index = 0; index * batch_ < r_.size(); ++index) {
      const size_t first = index * batch_;
      const size_t count = std::min(batch_, r_.size() - first);
      const Lane& lane = lanes_[index % lanes_.size()];
      lane.queue->Write(lane.a, a_.subspan(first, count));
      lane.queue->Write(lane.b, b_.subspan(first, count));
      kernel_.Launch(*lane.queue, count, lane.a, lane.b, lane.r);
      lane.queue->Read(lane.r, r_.subspan(first, count));
      if ((index + 1) % batches_per_wait == 0) {
        lane.queue->Wait();
      } else {
        lane.queue->Flush();
      }
    }
  }

  void Check() override {
    ExpectEqual("r", r_, [&](size_t i) { return RoundedProduct(a_[i], b_[i]); });
  }

  struct Lane {
    Queue* queue;
    cl::Buffer a, b, r;
  };

  bool is_tuned_ = false;
  ElementwiseKernel kernel_;
  std::span<const float> a_, b_;
  std::span<float> r_;
  size_t batch_ = 0;
  std::vector<Lane> lanes_;
};

const Registration<MultiplyStream> kMultiplyStream({
    .family = "multiply_stream",
    .timed_by = TimedBy::kHost,
    .smoke = {"variant=naive,tuned size=1,1001 batch=100 wg=64"},
    .quick = {"variant=naive,tuned size=256Ki batch=16Ki wg=128",
              "variant=naive,tuned size=2Mi batch=16Ki,512Ki wg=128"},
    .full = {"variant=naive,tuned size=1000003 batch=64Ki wg=0,128",
             "variant=naive size=64Mi batch=16Ki,2Mi wg=128",
             "variant=tuned size=64Mi batch=512Ki,2Mi,4Mi wg=128"},
});

}  // namespace
}  // namespace clgate
