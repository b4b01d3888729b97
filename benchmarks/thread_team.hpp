#pragma once

#include <barrier>
#include <cstddef>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace clgate {

// Host threads that are made once and start each job together. The caller is member 0.
class ThreadTeam {
 public:
  using Job = std::function<void(size_t member)>;

  explicit ThreadTeam(size_t size);
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam() { Dismiss(); }

  // Returns when every member has finished, and throws what the first of them threw.
  void Run(const Job& job);

 private:
  bool JoinNextJob(size_t member);
  void Dismiss();

  std::barrier<> barrier_;
  const Job* job_ = nullptr;
  std::vector<std::exception_ptr> faults_;
  std::vector<std::jthread> threads_;
};

}  // namespace clgate
