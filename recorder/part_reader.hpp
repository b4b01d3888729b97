#pragma once

#include "recorder/snapshot.hpp"
#include "recorder/store.hpp"

namespace clgate::recorder {

class Recorder;

// Reads large buffers a block at a time, so that the program's memory does not grow by their size.
// It has pinned room for two, so that one is read while the other is looked at.
class PartReader {
 public:
  // No queue may have work left.
  PartReader(cl_command_queue queue, Recorder& recorder);
  PartReader(const PartReader&) = delete;
  PartReader& operator=(const PartReader&) = delete;
  ~PartReader();

  // False if the driver refuses.
  bool Read(const Region& region, const std::vector<size_t>& blocks,
            const BlockSource::Take& take) const;

 private:
  // And releases it. False if its command has failed.
  bool Await(cl_event event) const;

  cl_command_queue queue_;
  Recorder* recorder_;
  cl_mem buffer_ = nullptr;
  char* parts_ = nullptr;
};

}  // namespace clgate::recorder
