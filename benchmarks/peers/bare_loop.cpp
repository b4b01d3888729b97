// What the harness adds. After each repetition, a bare loop makes the same launches with nothing
// but OpenCL calls. A period runs from one launch to the next, so it holds all the work between
// them.

#include <chrono>
#include <vector>

#include "benchmarks/references.hpp"
#include "clgate/fixture.hpp"
#include "io/quantile.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

double MedianPeriodNs(std::span<const Clock::time_point> launches) {
  std::vector<double> periods;
  for (size_t i = 1; i < launches.size(); ++i) {
    periods.push_back(
        std::chrono::duration<double, std::nano>(launches[i] - launches[i - 1]).count());
  }
  return periods.empty() ? NAN : Median(periods);
}

class BareLoop : public Fixture {
  void Prepare() override {
    a_ = device().RandomInput<float>(Count("size"));
    r_ = device().Output<float>(a_.size());
    kernel_ = device().Kernel({{"vector.cl", "multiply.cl"}, "-DWIDTH=4"}, "naive");
    SetArgs(kernel_, a_, a_, r_, cl_ulong{r_.size()});
    grid_ = Cover(r_.size(), Number("wg"));
  }

  void Enqueue() override {
    launches_.push_back(Clock::now());
    queue().Launch(kernel_, grid_);
  }

  void Check() override {
    ExpectEqual("r", device().Download(r_), [&](size_t i) { return RoundedProduct(a_[i], a_[i]); });
    launches_.clear();
  }

  Counters OwnCounters(const Times& /*median*/, size_t iterations) override {
    const cl::CommandQueue& bare_queue = queue().handle();
    std::vector<Clock::time_point> bare_launches;
    std::vector<double> kernel_ns;
    for (size_t i = 0; i < iterations; ++i) {
      bare_launches.push_back(Clock::now());
      cl::Event event;
      bare_queue.enqueueNDRangeKernel(kernel_, cl::NullRange, grid_.global, grid_.local, nullptr,
                                      &event);
      bare_queue.finish();
      kernel_ns.push_back(
          static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                              event.getProfilingInfo<CL_PROFILING_COMMAND_START>()));
    }
    return {{"bare_kernel_ns", Median(kernel_ns)},
            {"period_ns", MedianPeriodNs(launches_)},
            {"bare_period_ns", MedianPeriodNs(bare_launches)}};
  }

  Array<float> a_, r_;
  cl::Kernel kernel_;
  Grid grid_;
  std::vector<Clock::time_point> launches_;
};

const Registration<BareLoop> kBareLoop({
    .family = "bare_loop",
    .smoke = {"size=1001 wg=64"},
    .full = {"size=1 wg=1", "size=64Mi wg=256"},
});

}  // namespace
}  // namespace clgate
