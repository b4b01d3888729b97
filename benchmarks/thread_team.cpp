#include "benchmarks/thread_team.hpp"

namespace clgate {

ThreadTeam::ThreadTeam(size_t size) : barrier_(static_cast<std::ptrdiff_t>(size)), faults_(size) {
  try {
    for (size_t member = 1; member < size; ++member) {
      threads_.emplace_back([this, member] {
        while (JoinNextJob(member)) continue;
      });
    }
  } catch (...) {
    Dismiss();
    throw;
  }
}

void ThreadTeam::Run(const Job& job) {
  job_ = &job;
  JoinNextJob(0);
  job_ = nullptr;
  for (const std::exception_ptr& fault : faults_) {
    if (fault) std::rethrow_exception(fault);
  }
}

bool ThreadTeam::JoinNextJob(size_t member) {
  barrier_.arrive_and_wait();
  if (job_ == nullptr) return false;
  faults_[member] = nullptr;
  try {
    (*job_)(member);
  } catch (...) {
    faults_[member] = std::current_exception();
  }
  barrier_.arrive_and_wait();
  return true;
}

// Arrives for the caller, and for any member whose thread could not be made.
void ThreadTeam::Dismiss() {
  barrier_.wait(barrier_.arrive(static_cast<std::ptrdiff_t>(faults_.size() - threads_.size())));
}

}  // namespace clgate
