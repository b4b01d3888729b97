#include "gate/recording/result.hpp"

#include <algorithm>

#include "gate/recording/data.hpp"

namespace clgate {
namespace {

// Errors that each launch may have add up over a whole program.
constexpr double kLeastTolerance = 1e-3;
// A smaller download may be a flag that ends a loop, and then shows nothing by being the same.
constexpr uint64_t kLeastTellingBytes = 16;

bool MayVary(const UseRecord& use) {
  return std::ranges::any_of(use.samples, [](const LaunchRecord& sample) {
    return sample.ignores_order || !sample.check_fault.empty() || HasChance(sample);
  });
}

}  // namespace

Result CompareResults(const Recording& base, const Recording& next, double tolerance) {
  if (!base.has_steady_result) return Result::kUnknown;
  const DataComparer data(next, std::max(tolerance, kLeastTolerance));
  const DownloadRecord& wanted = base.downloads.at(0);
  Result result = Result::kUnknown;
  for (const DownloadRecord& download : next.downloads) {
    if (download.bytes != wanted.bytes) continue;
    if (download.content.bytes == 0) return Result::kUnknown;
    if (data.EndsAlike(wanted.content, download.content))
      return wanted.bytes >= kLeastTellingBytes ? Result::kSame : Result::kUnknown;
    result = Result::kOther;
  }
  // Its two runs may have agreed by luck.
  return std::ranges::any_of(base.uses, MayVary) ? Result::kUnknown : result;
}

}  // namespace clgate
