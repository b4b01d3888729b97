// The ceilings of arithmetic, on `size` chains of x = x * m + c, and of launching a kernel.

#include <fmt/format.h>

#include <cmath>

#include "clgate/fixture.hpp"

namespace clgate {
namespace {

constexpr cl_uint kSteps = 2048;
constexpr size_t kChainsPerLane = 8;
constexpr size_t kCpuLanes = 16;

template <typename T>
class Chains : public Fixture {
 protected:
  // Returns the number of operations. The size is rounded up to whole work-items on any device.
  double PrepareChains(const char* scalar, T m, T c) {
    const size_t lanes = device().is_cpu() ? kCpuLanes : 1;
    const std::string type = lanes == 1 ? scalar : fmt::format("{}{}", scalar, lanes);
    kernel_ = device().Kernel(
        {{"peak_arithmetic.cl"},
         fmt::format("-DTYPE={} -DSCALAR={} -DCHAINS={}", type, scalar, kChainsPerLane)},
        "chains");
    const size_t unit = kChainsPerLane * kCpuLanes;
    in_ = device().template RandomInput<T>(Product({DivideUp(Count("size"), unit), unit}));
    out_ = device().template Output<T>(in_.size());
    SetArgs(kernel_, in_, out_, m, c, kSteps);
    grid_ = Cover(in_.size() / (kChainsPerLane * lanes), 0);
    return 2.0 * kSteps * static_cast<double>(in_.size());
  }

  void Enqueue() override { queue().Launch(kernel_, grid_); }

  const Array<T>& in() const { return in_; }
  std::span<const T> Results() { return device().Download(out_); }

 private:
  Array<T> in_, out_;
  cl::Kernel kernel_;
  Grid grid_;
};

// These factors make nearly every step exact, so the sum is known and one missing step shows.
class FloatChains : public Chains<float> {
  static constexpr float kAddend = 0x1p-12F;
  static constexpr double kTolerance = 1e-6;

  void Prepare() override { Declare({.flops = PrepareChains("float", 1.0F, kAddend)}); }

  void Check() override {
    const double added = double{kAddend} * kSteps;
    ExpectNear("out", Results(), kTolerance, [&](size_t i) {
      return Reference{in()[i] + added, std::abs(in()[i]) + added};
    });
  }
};

class IntegerChains : public Chains<uint32_t> {
  static constexpr uint32_t kFactor = 1664525;
  static constexpr uint32_t kAddend = 1013904223;

  void Prepare() override { Declare({.items = PrepareChains("uint", kFactor, kAddend)}); }

  // All the steps together are one multiply-add too.
  void Check() override {
    uint32_t factor = 1;
    uint32_t addend = 0;
    for (cl_uint step = 0; step < kSteps; ++step) {
      factor *= kFactor;
      addend = addend * kFactor + kAddend;
    }
    ExpectEqual("out", Results(), [&](size_t i) { return in()[i] * factor + addend; });
  }
};

class LaunchLatency : public Fixture {
  void Prepare() override {
    in_ = device().RandomInput<uint32_t>(1);
    out_ = device().Output<uint32_t>(1);
    kernel_ = device().Kernel({{"peak_launch.cl"}}, "pass_one");
    SetArgs(kernel_, in_, out_);
  }

  void Enqueue() override { queue().Launch(kernel_, Cover(1, 1)); }

  void Check() override {
    ExpectEqual("out", device().Download(out_), [&](size_t i) { return in_[i]; });
  }

  Array<uint32_t> in_, out_;
  cl::Kernel kernel_;
};

const Registration<FloatChains> kFloat({
    .family = "peak",
    .smoke = {"variant=float size=128"},
    .full = {"variant=float size=4Mi,32Mi"},
});

const Registration<IntegerChains> kInteger({
    .family = "peak",
    .smoke = {"variant=integer size=128"},
    .full = {"variant=integer size=4Mi,32Mi"},
});

const Registration<LaunchLatency> kLaunch({
    .family = "peak",
    .timed_by = TimedBy::kHost,
    .smoke = {"variant=launch"},
    .full = {"variant=launch"},
});

}  // namespace
}  // namespace clgate
