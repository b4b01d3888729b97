#pragma once

#include <functional>

#include "recorder/snapshot.hpp"

namespace clgate::recorder {

class Recorder;

// Reads large buffers a part at a time, so that the program's memory does not grow by their size.
// The parts are pinned, and one is read while the other is looked at.
class PartReader {
 public:
  // No queue may have work left.
  PartReader(cl_command_queue queue, Recorder& recorder);
  PartReader(const PartReader&) = delete;
  PartReader& operator=(const PartReader&) = delete;
  ~PartReader();

  // False if the driver refuses.
  bool Read(const Region& region, const std::function<void(std::string_view part)>& take) const;

 private:
  void Await(cl_event event) const;

  cl_command_queue queue_;
  Recorder* recorder_;
  cl_mem buffer_ = nullptr;
  char* parts_ = nullptr;
};

}  // namespace clgate::recorder
