// The time from no program to its first result. Some drivers generate code only at the first
// launch, so timing the build call alone would miss most of the cost.

#include <fmt/format.h>

#include <random>

#include "clgate/fixture.hpp"

namespace clgate {
namespace {

constexpr size_t kItems = 64;

class FirstResult : public Fixture {
  void Prepare() override {
    in_ = device().RandomInput<uint32_t>(kItems);
    out_ = device().Scratch<uint32_t>(kItems);
    result_ = device().HostOutput<uint32_t>(kItems);
  }

  void Enqueue() override {
    cl::Kernel kernel(device().Build(NextProgram()), "first_result");
    SetArgs(kernel, in_, out_);
    queue().Launch(kernel, Cover(kItems, 0));
    queue().Read(out_, result_);
    queue().Wait();
  }

  Program NextProgram() {
    Program program{{"program_step.cl", "program_main.cl"}};
    const std::string& variant = Text("variant");
    if (variant == "linked") program.route = BuildRoute::kCompileAndLink;
    if (variant == "binary") program.route = BuildRoute::kCachedBinary;
    if (variant == "source" || variant == "linked") {
      // Drivers key their caches on the options. A comment would not do: PoCL preprocesses first.
      program.options = fmt::format("-DNEVER_SEEN_{}_{}", entropy_(), entropy_());
    }
    return program;
  }

  void Check() override {
    ExpectEqual("out", result_, [&](size_t i) { return in_[i] * 2654435761U + 1; });
  }

  Array<uint32_t> in_;
  cl::Buffer out_;
  std::span<uint32_t> result_;
  std::random_device entropy_;
};

const Registration<FirstResult> kProgram({
    .family = "program",
    .timed_by = TimedBy::kHost,
    .smoke = {"variant=source,cached,linked,binary"},
    .full = {"variant=source,cached,linked,binary"},
});

}  // namespace
}  // namespace clgate
