// Host threads move the z-slices of a cube of doubles, `size` on a side, through their own
// contexts: rectangular write, fill with z, rectangular read. `batch` is the slices per transfer,
// and `margin` is a border in x and y that stays behind, which makes the transfers strided.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "benchmarks/thread_team.hpp"
#include "clgate/fixture.hpp"
#include "io/quantile.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

// So that one queue's upload overlaps another's download.
constexpr size_t kTunedQueues = 4;

// One thread's part of the cube.
struct Slab {
  Device* device = nullptr;
  cl::Kernel fill;
  size_t first_z = 0;
  size_t slices = 0;
  std::span<const double> source = {};
  std::span<double> result = {};
  std::vector<cl::Buffer> buffers = {};  // one to a queue
  Clock::time_point finished = {};
};

class Slices : public Fixture {
  void Prepare() override {
    is_tuned_ = Text("variant") == "tuned";
    edge_ = Count("size");
    margin_ = std::min(Number("margin"), (edge_ - 1) / 2);
    width_ = edge_ - 2 * margin_;
    batch_ = Count("batch");
    work_group_ = Number("wg");
    const auto items = static_cast<double>(Product({width_, width_, edge_}));
    const size_t threads = std::min(std::max(Count("threads"), device_count()), edge_);
    for (size_t i = 0; i < threads; ++i) {
      device(i).Require("cl_khr_fp64");
      const size_t first_z = edge_ * i / threads;
      slabs_.push_back({&device(i), device(i).Kernel({{"slices.cl"}}, "fill"), first_z,
                        edge_ * (i + 1) / threads - first_z});
    }
    team_.emplace(threads);
    OnEachSlab([&](Slab& slab) { Allocate(slab); });
    Declare({.bytes = 2 * sizeof(double) * items, .items = items});
  }

  void Allocate(Slab& slab) const {
    const HostMemory memory = is_tuned_ ? HostMemory::kPinned : HostMemory::kPageable;
    const size_t count = Product({edge_, edge_, slab.slices});
    slab.source = slab.device->RandomHostInput<double>(count, memory);
    slab.result = slab.device->HostOutput<double>(count, memory);
    for (size_t i = 0; i < (is_tuned_ ? kTunedQueues : 1); ++i) {
      slab.buffers.push_back(
          slab.device->Scratch<double>(width_ * width_ * std::min(batch_, slab.slices)));
    }
  }

  void Enqueue() override {
    const Clock::time_point start = Clock::now();
    OnEachSlab([&](Slab& slab) { Move(slab, /*with_fill=*/true); });
    NoteDeviceRates(start);
  }

  void Move(Slab& slab, bool with_fill) const {
    for (size_t index = 0; index * batch_ < slab.slices; ++index) {
      const size_t z = index * batch_;
      const size_t corner = (z * edge_ + margin_) * edge_ + margin_;
      const Box box{width_ * sizeof(double), width_, std::min(batch_, slab.slices - z),
                    edge_ * sizeof(double), edge_ * edge_ * sizeof(double)};
      Queue& lane = slab.device->queue(index % slab.buffers.size());
      const cl::Buffer& buffer = slab.buffers[index % slab.buffers.size()];
      lane.WriteBox(buffer, &slab.source[corner], box);
      if (with_fill) {
        SetArgs(slab.fill, buffer, cl_ulong{width_ * width_}, cl_ulong{slab.first_z + z});
        lane.Launch(slab.fill, FillGrid(box.slices));
      }
      lane.ReadBox(buffer, &slab.result[corner], box);
      if (is_tuned_) {
        lane.Flush();
      } else {
        lane.Wait();
      }
    }
    for (size_t i = 0; i < slab.buffers.size(); ++i) slab.device->queue(i).Wait();
    slab.finished = Clock::now();
  }

  Grid FillGrid(size_t slices) const {
    const cl::NDRange global(Cover(width_ * width_, work_group_).global.get()[0], slices);
    return {global, work_group_ == 0 ? cl::NullRange : cl::NDRange(work_group_, 1)};
  }

  // The fill overwrites the upload, so a second pass without it shows what arrived.
  void Check() override {
    OnEachSlab([&](Slab& slab) {
      ExpectSlab("volume", slab, [&](size_t z, size_t) { return static_cast<double>(z); });
      Move(slab, /*with_fill=*/false);
      ExpectSlab("upload", slab, [&](size_t, size_t place) { return slab.source[place]; });
    });
  }

  template <typename Expected>
  void ExpectSlab(std::string_view name, const Slab& slab, Expected expected) {
    const size_t origin = slab.first_z * edge_ * edge_;
    size_t checked = 0;
    const auto expect_margin_until = [&](size_t end) {
      ExpectUntouched(name, slab.result.subspan(checked, end - checked), origin + checked);
    };
    for (size_t z = 0; z < slab.slices; ++z) {
      for (size_t y = margin_; y < edge_ - margin_; ++y) {
        const size_t row = (z * edge_ + y) * edge_ + margin_;
        expect_margin_until(row);
        ExpectEqual(
            name, slab.result.subspan(row, width_),
            [&](size_t x) { return expected(slab.first_z + z, row + x); }, origin + row);
        checked = row + width_;
      }
    }
    expect_margin_until(slab.result.size());
  }

  void NoteDeviceRates(Clock::time_point start) {
    struct Share {
      size_t bytes = 0;
      Clock::time_point finished = {};
    };
    std::map<size_t, Share> shares;
    for (const Slab& slab : slabs_) {
      Share& share = shares[slab.device->index()];
      share.bytes += 2 * sizeof(double) * width_ * width_ * slab.slices;
      share.finished = std::max(share.finished, slab.finished);
    }
    for (const auto& [index, share] : shares) {
      const std::chrono::duration<double> time = share.finished - start;
      std::deque<double>& rates = rates_by_device_[index];
      rates.push_back(static_cast<double>(share.bytes) / time.count());
      if (rates.size() > kMostRates) rates.pop_front();
    }
  }

  Counters OwnCounters(const Times& median, size_t iterations) override {
    Counters counters = {
        {"write_ns", median.write_ns}, {"fill_ns", median.kernel_ns}, {"read_ns", median.read_ns}};
    for (const auto& [index, rates] : rates_by_device_) {
      counters[fmt::format("device{}_bytes_per_second", index)] =
          Median({rates.end() - static_cast<std::ptrdiff_t>(std::min(iterations, rates.size())),
                  rates.end()});
    }
    return counters;
  }

  void OnEachSlab(const std::function<void(Slab&)>& job) {
    team_->Run([&](size_t member) { job(slabs_[member]); });
  }

  bool is_tuned_ = false;
  size_t edge_ = 0, margin_ = 0, width_ = 0, batch_ = 0, work_group_ = 0;
  std::vector<Slab> slabs_;
  static constexpr size_t kMostRates = 16384;  // so that a long run's memory stays flat
  std::map<size_t, std::deque<double>> rates_by_device_;
  std::optional<ThreadTeam> team_;
};

const Registration<Slices> kSlices({
    .family = "slices",
    .timed_by = TimedBy::kHost,
    .smoke = {"variant=naive,tuned size=11 batch=2 wg=16 threads=2 margin=0,2"},
    // With a second thread, so small a cube would mostly time the scheduler's wake-ups.
    .quick = {"variant=naive,tuned size=64 batch=8 wg=64 threads=1 margin=3",
              "variant=naive,tuned size=128 batch=1,8 wg=64 threads=2 margin=0"},
    .full = {"variant=naive,tuned size=256 batch=1,16 wg=256 threads=1,6 margin=0",
             "variant=naive,tuned size=255 batch=16 wg=0 threads=2 margin=31",
             "variant=naive size=1Ki batch=1 wg=256 threads=6 margin=0"},
});

}  // namespace
}  // namespace clgate
