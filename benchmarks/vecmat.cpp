// c = a x B for `batch` vectors a. B is column-major, with `size` rows and `cols` columns.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "benchmarks/references.hpp"
#include "clgate/fixture.hpp"

namespace clgate {
namespace {

constexpr double kTolerance = 1e-6;
constexpr size_t kMostNaiveGroups = 60;

// Each takes a float of local memory per work-item: 32 KiB in a group of 1024, as any device has.
constexpr size_t kMostVectorsPerPass = 8;

// With more, a GPU waits for the vectors and not for B, so two columns share each load of them.
constexpr size_t kMostVectorsToOneColumn = 4;

class Vecmat : public Fixture {
  void Prepare() override {
    rows_ = Count("size");
    cols_ = Count("cols");
    vectors_ = Count("batch");
    a_ = device().RandomInput<float>(Product({vectors_, rows_}));
    b_ = device().RandomInput<float>(Product({cols_, rows_}));
    c_ = device().Output<float>(Product({vectors_, cols_}));
    ChooseKernel(Number("wg"));
    Declare({.bytes = static_cast<double>(sizeof(float) * (a_.size() + b_.size() + c_.size())),
             .items = static_cast<double>(c_.size()),
             .flops = 2 * static_cast<double>(Product({c_.size(), rows_}))});
  }

  void ChooseKernel(size_t work_group) {
    const size_t vectors_per_pass = std::min(vectors_, kMostVectorsPerPass);
    const std::string options = fmt::format("-DVECTORS={}", vectors_per_pass);
    const auto use = [&](const Program& program, const char* name, const auto& last_argument) {
      kernel_ = device().Kernel(program, name);
      SetArgs(kernel_, a_, b_, c_, cl_ulong{rows_}, cl_ulong{cols_}, last_argument);
    };
    if (Text("variant") == "naive") {
      use({{"vecmat_naive.cl"}}, "naive", cl_ulong{vectors_});
      const size_t most_items = work_group == 0 ? cols_ : Product({kMostNaiveGroups, work_group});
      grid_ = Cover(std::min(cols_, most_items), work_group);
    } else if (device().is_cpu()) {
      use({{"vecmat_cpu.cl"}, options}, "tuned", cl_ulong{vectors_});
      grid_ = Cover(cols_, work_group);
    } else {
      const size_t columns = vectors_per_pass > kMostVectorsToOneColumn ? 2 : 1;
      const std::string shape =
          fmt::format(" -DROWS_DIVIDE_BY_4={:d} -DCOLUMNS={} -DBATCH={} -DINDEX={}", rows_ % 4 == 0,
                      columns, vectors_, a_.size() <= INT32_MAX ? "uint" : "ulong");
      const size_t largest = device().max_work_group();
      const size_t group = work_group == 0 ? largest : std::min(work_group, largest);
      use({{"vecmat_gpu.cl"}, options + shape}, "tuned",
          cl::Local(sizeof(float) * vectors_per_pass * group));
      grid_ = Cover(Product({DivideUp(cols_, columns), group}), work_group);
    }
  }

  void Enqueue() override { queue().Launch(kernel_, grid_); }

  void Check() override {
    // Kept, since it costs as much as the host loop and every repetition is checked.
    for (size_t i = expected_.size(); i < c_.size(); ++i) {
      expected_.push_back(DotProduct({VectorOf(i), rows_}, {ColumnOf(i), rows_}));
    }
    ExpectNear("c", device().Download(c_), kTolerance, [&](size_t i) { return expected_[i]; });
  }

  Counters OwnCounters(const Times& median, size_t /*iterations*/) override {
    if (!host_ns_) host_ns_ = FastestHostLoopNs();
    return {{"host_ns", *host_ns_}, {"speedup", *host_ns_ / median.iteration_ns}};
  }

  const float* VectorOf(size_t output) const { return &a_[output / cols_ * rows_]; }
  const float* ColumnOf(size_t output) const { return &b_[output % cols_ * rows_]; }

  double FastestHostLoopNs() const {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point enough = Clock::now() + std::chrono::milliseconds(10);
    Clock::duration fastest = Clock::duration::max();
    do {
      const Clock::time_point start = Clock::now();
      for (size_t i = 0; i < c_.size(); ++i) {
        float sum = std::inner_product(VectorOf(i), VectorOf(i) + rows_, ColumnOf(i), 0.0F);
        benchmark::DoNotOptimize(sum);
      }
      fastest = std::min(fastest, Clock::now() - start);
    } while (Clock::now() < enough);
    return std::chrono::duration<double, std::nano>(fastest).count();
  }

  size_t rows_ = 0, cols_ = 0, vectors_ = 0;
  Array<float> a_, b_, c_;
  cl::Kernel kernel_;
  Grid grid_;
  std::vector<Reference> expected_;
  std::optional<double> host_ns_;
};

const Registration<Vecmat> kVecmat({
    .family = "vecmat",
    .smoke = {"variant=naive,tuned size=1,1028 batch=3 wg=16 cols=21"},
    .quick = {"variant=naive,tuned size=1000 batch=1 wg=128 cols=100",
              "variant=naive,tuned size=2Ki batch=1,4 wg=128 cols=1Ki"},
    .full = {"variant=naive,tuned size=1001 batch=1,11 wg=0,96 cols=257",
             "variant=naive size=8Ki batch=1 wg=128 cols=8Ki",
             "variant=tuned size=8Ki batch=1 wg=64,128,256,512 cols=8Ki",
             "variant=tuned size=8Ki batch=8 wg=128,256 cols=8Ki"},
});

}  // namespace
}  // namespace clgate
