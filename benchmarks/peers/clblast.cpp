// CLBlast on the work of `multiply`, `saxpy` and `vecmat`, as their variant `clblast`. Each of
// these routines is one kernel, so its one event times it. They all read their output, even to
// multiply it by 0, so it starts with numbers and not with poison.

#include <clblast.h>
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <stdexcept>

#include "benchmarks/references.hpp"
#include "clgate/fixture.hpp"

namespace clgate {
namespace {

constexpr double kTolerance = 1e-6;

void Call(Queue& queue,
          const std::function<clblast::StatusCode(cl_command_queue*, cl_event*)>& routine) {
  cl_command_queue handle = queue.handle()();
  cl::Event event;
  if (const auto status = routine(&handle, &event()); status != clblast::StatusCode::kSuccess) {
    throw std::runtime_error(fmt::format("CLBlast returned {}", static_cast<int>(status)));
  }
  queue.Record(event);
}

class Had : public Fixture {
  void Prepare() override {
    a_ = device().RandomInput<float>(Count("size"));
    b_ = device().RandomInput<float>(a_.size());
    r_ = device().RandomInOut<float>(a_.size());
    Declare({.bytes = 3 * sizeof(float) * static_cast<double>(r_.size())});
  }

  void Enqueue() override {
    Call(queue(), [&](cl_command_queue* handle, cl_event* event) {
      return clblast::Had(r_.size(), 1.0F, a_(), 0, 1, b_(), 0, 1, 0.0F, r_(), 0, 1, handle, event);
    });
  }

  void Check() override {
    ExpectEqual("r", device().Download(r_), [&](size_t i) { return RoundedProduct(a_[i], b_[i]); });
  }

  Array<float> a_, b_, r_;
};

class Axpy : public Fixture {
  static constexpr float kFactor = 0.25F;

  void Prepare() override {
    x_ = device().RandomInput<float>(Count("size"));
    y_ = device().RandomInOut<float>(x_.size());
    Declare({.bytes = 3 * sizeof(float) * static_cast<double>(y_.size())});
  }

  void Enqueue() override {
    Call(queue(), [&](cl_command_queue* handle, cl_event* event) {
      return clblast::Axpy(y_.size(), kFactor, x_(), 0, 1, y_(), 0, 1, handle, event);
    });
  }

  void Check() override {
    ExpectNear("y", device().Download(y_), kTolerance, [&](size_t i) {
      const double term = double{kFactor} * x_[i];
      return Reference{y_[i] + term, std::abs(y_[i]) + std::abs(term)};
    });
  }

  Array<float> x_, y_;
};

class Gemv : public Fixture {
  void Prepare() override {
    a_ = device().RandomInput<float>(Count("size"));
    b_ = device().RandomInput<float>(Product({Count("cols"), a_.size()}));
    c_ = device().RandomInOut<float>(Count("cols"));
    Declare({.bytes = static_cast<double>(sizeof(float) * (a_.size() + b_.size() + c_.size()))});
  }

  void Enqueue() override {
    Call(queue(), [&](cl_command_queue* handle, cl_event* event) {
      return clblast::Gemv(clblast::Layout::kColMajor, clblast::Transpose::kYes, a_.size(),
                           c_.size(), 1.0F, b_(), 0, a_.size(), a_(), 0, 1, 0.0F, c_(), 0, 1,
                           handle, event);
    });
  }

  void Check() override {
    ExpectNear("c", device().Download(c_), kTolerance, [&](size_t col) {
      return DotProduct(a_.initial(), b_.initial().subspan(col * a_.size(), a_.size()));
    });
  }

  Array<float> a_, b_, c_;
};

const Registration<Had> kHad({
    .family = "multiply",
    .smoke = {"variant=clblast size=1001"},
    .full = {"variant=clblast size=64Mi"},
});

const Registration<Axpy> kAxpy({
    .family = "saxpy",
    .smoke = {"variant=clblast size=1001"},
    .full = {"variant=clblast size=64Mi"},
});

const Registration<Gemv> kGemv({
    .family = "vecmat",
    .smoke = {"variant=clblast size=1028 cols=21"},
    .full = {"variant=clblast size=1000 cols=100", "variant=clblast size=8Ki cols=8Ki"},
});

}  // namespace
}  // namespace clgate
