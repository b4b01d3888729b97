#pragma once

#include <sys/types.h>

#include <span>
#include <vector>

namespace clgate {

// Keeps the threads of several processes from taking a CPU away from each other as they wake, for
// as long as this object lives. Whether Linux lets them is a matter of chance, which moves the time
// of a short launch by a fifth. A real-time or idle thread keeps its policy.
class BatchScheduling {
 public:
  explicit BatchScheduling(std::span<const pid_t> processes);
  BatchScheduling(const BatchScheduling&) = delete;
  BatchScheduling& operator=(const BatchScheduling&) = delete;
  ~BatchScheduling();

 private:
  void Replace(int policy, int replacement) const;

  std::vector<pid_t> processes_;
};

}  // namespace clgate
