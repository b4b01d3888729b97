#include "tests/generated/program.hpp"

namespace generated {
namespace {

using Kind = Command::Kind;

class LaneMaker {
 public:
  LaneMaker(Dice& dice, bool has_random_inputs)
      : dice_(dice), has_random_inputs_(has_random_inputs) {}

  Lane Make() {
    lane_.count = size_t{256} << (2 * dice_.Below(3));
    lane_.passes = dice_.OneIn(4) ? 1 : static_cast<int>(2 + dice_.Below(dice_.OneIn(3) ? 40 : 5));
    constexpr std::array kPlaces = {Place::kDevice,    Place::kDevice, Place::kSubBuffer,
                                    Place::kSubBuffer, Place::kPinned, Place::kZeroCopy,
                                    Place::kSvm};
    const bool has_svm = dice_.OneIn(6);
    shared_ = 3 + dice_.Below(3);
    for (size_t i = 0; i < shared_; ++i) {
      lane_.buffers.push_back(has_svm ? Place::kSvm : kPlaces.at(dice_.Below(kPlaces.size() - 1)));
      lane_.start.push_back(i < 2 || dice_.OneIn(2) ? Upload(i) : Fill(i));
    }
    for (size_t steps = 2 + dice_.Below(4); steps > 0; --steps) AddStep(has_svm);
    AddLaunch();
    if (dice_.OneIn(3)) lane_.loop.push_back(Download(last_written_));
    lane_.end.push_back(Download(last_written_));
    for (size_t more = dice_.Below(3); more > 0; --more) lane_.end.push_back(Download(Any()));
    return lane_;
  }

 private:
  size_t Any() { return dice_.Below(shared_); }
  size_t Other(size_t buffer) { return (buffer + 1 + dice_.Below(shared_ - 1)) % shared_; }
  int Value() { return static_cast<int>(1 + dice_.Below(9)); }

  size_t AddBuffer(Place place) {
    lane_.buffers.push_back(place);
    return lane_.buffers.size() - 1;
  }

  Command Upload(size_t buffer) {
    return {.kind = Kind::kUpload,
            .target = buffer,
            .count = lane_.count,
            .value = arrays_++,
            .fetch = dice_.OneIn(3) ? Fetch::kMap : Fetch::kRead};
  }
  Command Fill(size_t buffer) {
    return {.kind = Kind::kFill,
            .target = buffer,
            .count = lane_.count,
            .value = dice_.OneIn(2) ? 0 : Value()};
  }
  Command Download(size_t buffer) {
    return {.kind = Kind::kDownload,
            .target = buffer,
            .count = lane_.count,
            .value = downloads_++,
            .fetch = static_cast<Fetch>(dice_.Below(6))};
  }
  Command Copy(size_t from, size_t to) const {
    return {.kind = Kind::kCopy, .target = to, .source = from, .count = lane_.count};
  }

  Command Launch(const std::string& kernel, size_t from, size_t to) {
    return {.kind = Kind::kLaunch,
            .target = to,
            .source = from,
            .other = from,
            .count = lane_.count,
            .kernel = kernel,
            .value = Value(),
            .is_on_other_queue = dice_.OneIn(8)};
  }

  void AddLaunch() {
    const size_t from = dice_.OneIn(4) ? Any() : last_written_;
    last_written_ = Other(from);
    Command launch = Launch(std::array{"blend", "accumulate", "reverse"}.at(dice_.Below(3)), from,
                            last_written_);
    if (launch.kernel == "blend") launch.other = Other(from);
    launch.takes_seed = has_random_inputs_ && dice_.OneIn(4);
    lane_.loop.push_back(launch);
  }

  void AddStep(bool has_svm) {
    const size_t from = last_written_;
    const size_t to = Other(from);
    const size_t choice = dice_.Below(has_svm ? 6 : 8);
    if (choice < 2) return AddLaunch();
    last_written_ = to;
    if (choice == 2) {
      lane_.loop.insert(lane_.loop.end(), {Fill(to), Launch("accumulate", from, to)});
    } else if (choice == 3) {
      const size_t quarter = lane_.count / 4;
      Command copy = Copy(from, to);
      std::tie(copy.first, copy.count, copy.source_first) =
          std::tuple{quarter * dice_.Below(2), 2 * quarter, quarter * dice_.Below(2)};
      lane_.loop.push_back(copy);
    } else if (choice == 4) {
      const size_t temporary = AddBuffer(has_svm ? Place::kSvm : Place::kDevice);
      lane_.loop.insert(lane_.loop.end(),
                        {Launch("scale", from, temporary), Launch("shift", temporary, to)});
    } else if (choice == 5) {
      lane_.loop.push_back(Launch("scale_and_shift", from, to));
    } else {
      const size_t image = AddBuffer(Place::kImage);
      if (dice_.OneIn(2)) lane_.start.insert(lane_.start.end(), {Fill(image), Download(image)});
      lane_.loop.insert(
          lane_.loop.end(),
          {Copy(from, image), choice == 6 ? Launch("sample", image, to) : Copy(image, to)});
      if (dice_.OneIn(2)) lane_.end.push_back(Download(image));
    }
  }

  Dice& dice_;
  bool has_random_inputs_;
  Lane lane_;
  size_t shared_ = 0;  // the buffers that any step may take
  size_t last_written_ = 0;
  int arrays_ = 0, downloads_ = 0;
};

}  // namespace

Program Generate(Dice& dice) {
  Program program{dice.OneIn(2), dice.OneIn(3)};
  for (size_t threads = dice.OneIn(4) ? 2 + dice.Below(2) : 1; threads > 0; --threads)
    program.lanes.push_back(LaneMaker(dice, program.has_random_inputs).Make());
  for (const Lane& lane : program.lanes) {
    for (const Command& command : lane.start) program.maps_uploads |= command.fetch == Fetch::kMap;
  }
  return program;
}

}  // namespace generated
