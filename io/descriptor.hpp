#pragma once

#include <filesystem>

namespace clgate {

// Returns the result of a system call, or throws its error if that is negative.
int RequireSuccess(int result, const char* call);

// An open file descriptor, which is closed with this object.
class Descriptor {
 public:
  Descriptor() = default;
  // Takes the result of `call`, and throws if that has failed.
  Descriptor(int number, const char* call) : number_(RequireSuccess(number, call)) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  // A file in the temporary folder that has no name, so that no crash can leave it behind.
  static Descriptor OfUnnamedFile();

  int number() const { return number_; }
  // Opens the same file anew, in this process.
  std::filesystem::path path() const;

 private:
  int number_ = -1;
};

}  // namespace clgate
