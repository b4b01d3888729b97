// A clgate suite whose times are scripted: 100 us, times Pace(), times TOY_MACHINE, times the
// Pace() of the library TOY_PLUG_IN.
// TOY_FAULT spoils the family beta: slow, wrong, stale, crash, hang, skip, resize, print, or
// lax, which checks one element. TOY_FAULT=table gives it one more input.
// TOY_CHECK=none leaves the outputs unchecked.
// TOY_FAULT=cpus makes it report 100 us for each CPU that the enqueuing thread may use.
// TOY_FAULT=spacer doubles its time unless it is told to leave the spacer out.
// TOY_FAULT=limp makes every other launch five times slower, and too long to share a slice.
// TOY_FAULT=jealous makes it build a program itself, and fail when another process prepares
// it at the same time. TOY_FAULT=shy adds a digit to the file "met": 1 when that happens, else 0.

#include <dlfcn.h>
#include <sched.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <thread>

#include "clgate/fixture.hpp"
#include "tests/doubles/altered_driver.hpp"
#include "tests/doubles/pace.hpp"

namespace clgate::test {
namespace {

std::string Variable(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

unsigned long AllowedCpus() {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof(cpus), &cpus);
  return static_cast<unsigned long>(CPU_COUNT(&cpus));
}

unsigned PaceOfPlugIn() {
  const char* path = std::getenv("TOY_PLUG_IN");
  if (path == nullptr) return 1;
  return reinterpret_cast<unsigned (*)()>(dlsym(dlopen(path, RTLD_NOW), "Pace"))();
}

bool HoldTheFolderAlone() {
  if (!std::filesystem::create_directory("held")) return false;
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  return std::filesystem::remove("held");
}

template <bool kMayFail>
class Toy : public Fixture {
  void Prepare() override {
    if (fault_ == "skip") throw Skip("the toy was told to skip");
    if (fault_ == "jealous") device().Build({{"chatter.cl"}});
    if (fault_ == "jealous" && !HoldTheFolderAlone()) throw std::runtime_error("the sides met");
    if (fault_ == "shy") std::ofstream("met", std::ios::app) << !HoldTheFolderAlone();
    in_ = device().template RandomInput<uint32_t>(Count("size") + (fault_ == "resize" ? 1 : 0));
    out_ = device().template Output<uint32_t>(in_.size());
    if (fault_ == "table") device().Input(std::vector{1, 2, 3});
    Declare({.bytes = 1000});
    const bool is_slow =
        fault_ == "slow" || (fault_ == "spacer" && Variable("CLGATE_NO_SPACER", "").empty());
    SetEventDuration(100'000UL * Pace() * PaceOfPlugIn() *
                     std::stoul(Variable("TOY_MACHINE", "1")) * (is_slow ? 2 : 1));
    if (fault_ != "print") return;
    chatter_ = device().Kernel({{"chatter.cl"}}, "chatter");
    SetArgs(chatter_, 3);
  }

  void Enqueue() override {
    if (fault_ == "crash") std::abort();
    if (fault_ == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
    if (fault_ == "print") queue().Launch(chatter_, Cover(1, 1));
    if (fault_ == "cpus") SetEventDuration(100'000UL * AllowedCpus());
    if (fault_ == "limp") {
      std::this_thread::sleep_for(std::chrono::microseconds(400));
      SetEventDuration(launches_ % 2 == 1 ? 500'000 : 100'000);
    }
    const bool falls_short = fault_ == "wrong" || (fault_ == "stale" && launches_ >= 2);
    queue().Copy(in_, out_, sizeof(uint32_t) * (in_.size() - (falls_short ? 1 : 0)));
    ++launches_;
  }

  void Check() override {
    if (std::getenv("TOY_CHECK") != nullptr) return;
    const std::span<const uint32_t> out = device().Download(out_);
    ExpectEqual("out", out.first(fault_ == "lax" ? 1 : out.size()),
                [&](size_t i) { return in_[i]; });
  }

  std::string fault_ = kMayFail ? Variable("TOY_FAULT", "") : "";
  Array<uint32_t> in_, out_;
  cl::Kernel chatter_;
  int launches_ = 0;
};

Workload Family(const char* name, const char* sweep) {
  return {.family = name, .timed_by = TimedBy::kTransfers, .smoke = {"size=1"}, .quick = {sweep}};
}

const Registration<Toy<false>> kAlpha(Family("alpha", "size=16"));
const Registration<Toy<true>> kBeta(Family("beta", "size=16"));
const Registration<Toy<false>> kGamma(Family("gamma", "size=16"));

}  // namespace
}  // namespace clgate::test
