#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace generated {

// A host program as a list of commands, which a seed chooses.

enum class Place { kDevice, kSubBuffer, kPinned, kZeroCopy, kSvm, kImage };
enum class Fetch { kRead, kNonBlocking, kPolled, kMap, kRectangle, kSplit };

struct Command {
  enum class Kind { kUpload, kFill, kCopy, kLaunch, kDownload, kFinish };

  Kind kind = Kind::kFinish;
  size_t target = 0, source = 0, other = 0;  // buffers
  size_t first = 0, count = 0;               // elements of the target
  size_t source_first = 0;
  std::string kernel = {};
  int value = 0;  // of a launch or a fill; the array of an upload; a download's number, or -1
  Fetch fetch = Fetch::kRead;
  bool takes_seed = false;  // a launch's value is random
  bool is_on_other_queue = false;
};

// What one thread does: it runs `start`, then `loop` several times, and then `end`.
struct Lane {
  size_t count = 0;  // of each buffer's elements
  std::vector<Place> buffers = {};
  std::vector<Command> start = {}, loop = {}, end = {};
  int passes = 1;
  bool repeats_download = false;
};

struct Program {
  bool has_floats = false;
  bool has_random_inputs = false;
  std::vector<Lane> lanes = {};
  std::string suffix = {};   // of the kernels' names
  std::string options = {};  // they switch between versions of the kernels
  size_t group_size = 16;
  bool maps_uploads = false;  // in this version or in the one that it is an edit of
};

// Draws the same numbers on every platform, as the standard distributions do not.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}
  size_t Below(size_t bound) { return engine_() % bound; }
  bool OneIn(size_t count) { return Below(count) == 0; }

 private:
  std::mt19937_64 engine_;
};

Program Generate(Dice& dice);

// Each makes one edit, and returns its name. A slip mostly changes the result, but need not.
std::string EditHarmlessly(Program& program, Dice& dice);
std::string Slip(Program& program, Dice& dice);

// By thread, download and pass. Pass -1 is the last.
using Result = std::map<std::array<int, 3>, std::vector<double>>;

// Random inputs follow `data_seed`. With `dirties_memory`, new buffers hold garbage.
Result Run(const Program& program, uint64_t data_seed, bool dirties_memory);

}  // namespace generated
