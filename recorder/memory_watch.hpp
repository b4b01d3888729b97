#pragma once

#include <string>
#include <string_view>

namespace clgate::recorder {

// Tells when memory has changed that the host can use without a command.
class MemoryWatch {
 public:
  // Since the last call of either function. A late change of a few bytes in large memory can go
  // unseen for a while.
  bool HasChanged(std::string_view memory);
  void TakeAsSeen(std::string_view memory);

 private:
  std::string digest_, sample_digest_;
  size_t idle_looks_ = 0;  // in a row, that found nothing new
};

}  // namespace clgate::recorder
