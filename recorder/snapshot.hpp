#pragma once

#include <CL/cl_icd.h>

#include <array>
#include <string>
#include <vector>

#include "recorder/records.hpp"

namespace clgate::recorder {

using Events = std::vector<cl_event>;

// Well or badly.
bool HasEnded(cl_event event);

// The bytes of one buffer, image or block of SVM that a launch can reach.
struct Region {
  cl_mem object = nullptr;      // for a sub-buffer or an image over a buffer, the whole
  const char* block = nullptr;  // of SVM, in place of an object
  size_t offset = 0;
  std::array<size_t, 3> pixels = {};  // of an image
  MemoryRecord record = {};
  const char* not_replayable_reason = nullptr;
  bool is_usm = false;  // the block is

  static Region Of(cl_mem object);

  size_t end() const { return offset + record.bytes; }
  bool Overlaps(const Region& other) const;
};

// Starts to read the region into `content`, once `waits` have ended. Null if the driver refuses.
cl_event StartReading(cl_command_queue queue, const Region& region, const Events& waits,
                      char* content);

// Makes `content` that large.
void MakeRoom(std::string& content, size_t bytes);

}  // namespace clgate::recorder
