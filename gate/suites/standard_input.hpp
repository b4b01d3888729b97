#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "io/descriptor.hpp"

namespace clgate {

// clgate's own standard input, from its start, for one run of a program. Every run reads the same.
// Of a pipe, only what a program has read is taken, so that a script around clgate keeps the rest.
// A terminal counts as empty, since nobody sees the prompts of a program whose output is captured.
class RepeatedInput {
 public:
  RepeatedInput();
  RepeatedInput(const RepeatedInput&) = delete;
  RepeatedInput& operator=(const RepeatedInput&) = delete;
  ~RepeatedInput();

  // For the program's standard input.
  int descriptor() const { return input_.number(); }
  // The process that feeds a pipe to the program, or 0.
  pid_t feeder() const { return feeder_; }

  // Throws if the program's input has ended early, as on a full disk.
  void RequireWhole();

 private:
  Descriptor input_;
  pid_t feeder_ = 0;
};

// After this call, processes that are forked from this one can each read all of the input.
void ShareInputWithForks();

// The start of all that programs have read so far of clgate's standard input. "" if they read none.
std::string InputReadSoFar();

// Throws UsageError for an argument that names a pipe to read, as `<(cat file)` does. Only the
// first run of the program would get its content.
void RequireRepeatable(const std::vector<std::string>& arguments);

}  // namespace clgate
