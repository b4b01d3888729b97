#pragma once

// Statistics work on the slowdown, log(new time / base time), where twice and half are opposites.
namespace clgate {

// The chance that a suite with no real slowdown reports one.
inline constexpr double kAlpha = 0.01;

struct Interval {
  double low = 0;
  double high = 0;
};

// A slowdown under the floor must pass and one over the threshold must fail. No finite measurement
// can tell the two sides of a single line apart, so between them either verdict may come.
struct Limits {
  double floor = 0;
  double threshold = 0;
};

enum class Decision { kSlower, kSame, kFaster, kUndecided };

}  // namespace clgate
