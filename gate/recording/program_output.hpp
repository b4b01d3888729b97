#pragma once

#include <set>

#include "gate/recording/recording.hpp"
#include "io/private_text.hpp"

// What a program prints and writes. An edit may change that freely, so it is asked only where the
// OpenCL calls leave open whether the host's result is the same.
namespace clgate {

// Notes only hashes of it, in the `folder` of the run.
void NoteOutput(const PrivateText& printed, const std::set<std::filesystem::path>& written,
                const std::filesystem::path& folder, Recording& recording);

bool HasOutput(const Recording& recording);

enum class OutputMatch { kUnknown, kSame, kDifferent };

// In the words and files on which the base's two runs agree. The new side may print more. Unknown
// if there are none.
OutputMatch CompareOutputs(const Recording& base, const Recording& next);

// Whether the new side prints words such as "failed" more often than the base, and no longer all
// that the base does. Many programs check their own result, and exit with 0 either way.
bool ReportsNewFailure(const Recording& base, const Recording& next);

}  // namespace clgate
