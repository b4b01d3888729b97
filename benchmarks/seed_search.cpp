// Finds, among `size` seeds of java.util.Random, those whose first nextInt(bound) draws are the
// targets. A launch has `batch` work-items, and each scans `stride` seeds.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "benchmarks/seed_query.hpp"
#include "clgate/fixture.hpp"
#include "io/error.hpp"

namespace clgate {
namespace {

constexpr uint64_t kStates = uint64_t{1} << 48U;
constexpr cl_uint kNoHits = 0;

class SeedSearch : public Fixture {
  void Prepare() override {
    const uint64_t size = Count("size");
    const uint64_t bound = Number("bound");
    if (size > kStates) throw UsageError("size must be at most 2^48, the number of states");
    if (bound < 2 || bound > std::numeric_limits<int32_t>::max()) {
      throw UsageError("bound must be from 2 to 2147483647");
    }
    query_.emplace(size, static_cast<uint32_t>(bound));
    stride_ = std::min(Count("stride"), size);
    seeds_per_launch_ = stride_ * std::min(Count("batch"), DivideUp(size, stride_));
    work_group_ = Number("wg");
    // The tuned kernel's remainder by a constant compiles to a multiplication.
    const std::string options = Text("variant") == "tuned" ? fmt::format("-DBOUND={}u", bound) : "";
    kernel_ = device().Kernel(
        {{"java_random.cl", "seed_search.cl"}, options, BuildRoute::kCompileAndLink},
        Text("variant").c_str());
    targets_ = device().Scratch<cl_uint>(query_->targets().size());
    found_ = device().Scratch<cl_uint>(1);
    MakeRoom(1);
    Declare({.items = static_cast<double>(size),
             .inputs = fmt::format("{} {} {}", query_->first(), bound, query_->targets())});
  }

  void Enqueue() override {
    hits_.clear();
    queue().Write(targets_, std::span(query_->targets()));
    for (uint64_t done = 0; done < query_->count(); done += seeds_per_launch_) {
      const uint64_t count = std::min(seeds_per_launch_, query_->count() - done);
      // The room grows during the warm-up, so a timed iteration scans each batch once.
      while (Scan(query_->first() + done, count) > capacity_) MakeRoom(found_count_);
      if (found_count_ == 0) continue;
      hits_.resize(hits_.size() + found_count_);
      queue().Read(batch_hits_, std::span(hits_).last(found_count_));
      queue().Wait();
    }
  }

  cl_uint Scan(cl_ulong offset, cl_ulong count) {
    SetArgs(kernel_, offset, count, cl_ulong{stride_}, query_->bound(), targets_,
            static_cast<cl_uint>(query_->targets().size()), found_, batch_hits_, capacity_);
    queue().Write(found_, std::span(&kNoHits, 1));
    queue().Launch(kernel_, Cover(DivideUp(count, stride_), work_group_));
    queue().Read(found_, std::span(&found_count_, 1));
    queue().Wait();
    if (found_count_ > count) {
      throw std::runtime_error(
          fmt::format("wrong result: {} hits among {} seeds", found_count_, count));
    }
    return found_count_;
  }

  void MakeRoom(cl_uint hits) {
    capacity_ = std::max(hits, 2 * capacity_);
    batch_hits_ = device().Scratch<cl_ulong>(capacity_);
  }

  void Check() override {
    const std::optional<std::string> fault = query_->FaultIn(hits_);
    Expect(!fault, [&] { return fault.value_or(""); });
  }

  Counters OwnCounters(const Times& median, size_t /*iterations*/) override {
    return {{"seeds_per_second", static_cast<double>(query_->count()) * 1e9 / median.iteration_ns},
            {"hits", static_cast<double>(hits_.size())}};
  }

  std::optional<SeedQuery> query_;
  uint64_t stride_ = 0, seeds_per_launch_ = 0;
  size_t work_group_ = 0;
  cl::Kernel kernel_;
  cl::Buffer targets_, found_, batch_hits_;
  cl_uint capacity_ = 0, found_count_ = 0;
  std::vector<uint64_t> hits_;
};

// With a bound of 2^30 + 1, nearly half of all draws are made again.
const Registration<SeedSearch> kSeedSearch({
    .family = "seed_search",
    .timed_by = TimedBy::kHost,
    .smoke = {"variant=naive,tuned size=5001 batch=20 wg=16 stride=77 bound=4,5"},
    .quick = {"variant=naive,tuned size=1Mi batch=1Ki,4Ki wg=64 stride=256 bound=100"},
    .full = {"variant=naive,tuned size=16Mi batch=32Ki wg=0,256 stride=512 bound=100",
             "variant=naive,tuned size=16Mi batch=32Ki wg=64 stride=512 bound=64,1073741825",
             "variant=naive,tuned size=2Gi batch=32Ki wg=128 stride=64Ki bound=100"},
});

}  // namespace
}  // namespace clgate
