// An OpenCL program that a seed makes up, together with an edit of it. An even seed's edit is
// harmless, and an odd one's has a slip among its parts.
//
//   generated SEED          runs the program, or with EDITED=1 in the environment its edit
//   generated SEED truth    runs both on the same inputs, and prints what the edit has done to the
//                           result ("same", "changed" or "unclear"), and then the edit's parts

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>

#include "tests/generated/program.hpp"
#include "tests/programs/host.h"

namespace generated {
namespace {

// Floats that lie between these are neither plainly rounded nor plainly wrong.
constexpr double kRounded = 1e-5;
constexpr double kWrong = 2e-3;

// No OpenCL call shows when the host reads zero-copy memory. Only the program's output does.
bool ReadsInPlace(const Program& program) {
  return std::ranges::any_of(program.lanes, [](const Lane& lane) {
    const auto is_in_place = [&](const Command& command) {
      return command.kind == Command::Kind::kDownload && command.fetch == Fetch::kMap &&
             lane.buffers[command.target] == Place::kZeroCopy;
    };
    return std::ranges::any_of(lane.loop, is_in_place) ||
           std::ranges::any_of(lane.end, is_in_place);
  });
}

void Print(const Result& result) {
  for (const auto& [key, numbers] : result)
    std::cout << std::accumulate(numbers.begin(), numbers.end(), 0.0) << '\n';
}

const char* Truth(const Program& base, const Program& edited) {
  Result after = Run(edited, 1, /*dirties_memory=*/true);
  double error = 0;
  const Result before = Run(base, 1, /*dirties_memory=*/true);
  for (const auto& [key, numbers] : before) {
    // A pass that only repeats the one before it adds nothing to the result.
    const auto earlier = before.find({key[0], key[1], key[2] - 1});
    if (!after.contains(key) && key[2] > 0 && earlier->second == numbers) continue;
    if (!after.contains(key)) return "changed";
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i] != after[key][i])
        error = std::max(error, base.has_floats ? std::abs(after[key][i] / numbers[i] - 1) : 1);
    }
  }
  if (error > kWrong) return "changed";
  return error <= kRounded ? "same" : "unclear";
}

}  // namespace
}  // namespace generated

int main(int argc, char** argv) {
  const uint64_t seed = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 0;
  generated::Dice dice(seed);
  const generated::Program base = Generate(dice);
  generated::Program edited = base;
  std::string parts;
  for (size_t count = dice.Below(3) + 1 - seed % 2; count > 0; --count)
    parts += ' ' + EditHarmlessly(edited, dice);
  if (seed % 2 == 1) parts += ' ' + Slip(edited, dice);

  OpenDevice();
  if (argc > 2) {
    std::cout << generated::Truth(base, edited) << parts
              << (base.has_random_inputs ? " (random inputs)\n" : "\n");
  } else {
    const generated::Result result = Run(std::getenv("EDITED") != nullptr ? edited : base,
                                         std::random_device()(), /*dirties_memory=*/false);
    if (generated::ReadsInPlace(base) || generated::ReadsInPlace(edited)) generated::Print(result);
  }
}
