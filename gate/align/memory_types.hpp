#pragma once

#include "gate/recording/expected_data.hpp"
#include "gate/recording/recording.hpp"

namespace clgate {

// Null for a sample that could not be replayed.
const MemoryRecord* MemoryOf(const LaunchRecord& sample, size_t operand);

// Whether a kept launch has changed the memory that this operand names.
bool IsSeenToWrite(const UseRecord& use, size_t operand);

// The largest epsilon of the floating-point types that its kept launches write.
double CoarsestStepOf(const UseRecord& use);

// The types of one memory's parts, from the commands that have written them. Each type is as a
// MemoryRecord's `values`.
class MemoryTypes {
 public:
  // `use` is null for one that the recording lacks.
  void NoteLaunch(const flow::Box& box, const UseRecord* use, size_t operand);
  // Data has come from another memory. Where that has no type, this one's stays, as after an
  // upload.
  void NoteCopy(const flow::Box& box, const std::string& type, bool is_typed);
  // The content must outlive all that Of and IntegersIn give.
  void NoteUpload(const flow::Box& box, std::string_view content);

  // Whether a kernel may have written a part of it, here or before a copy.
  bool IsTyped(const flow::Box& box) const;
  // None where its parts have several types.
  std::string Of(const flow::Box& box) const;

  // A kernel that casts bytes to floats may write only a part of them. This finds the values in the
  // box's packed data that may still be an earlier command's. It is empty where none can be.
  MayBeInteger IntegersIn(const flow::Box& box, const Recording& recording) const;

 private:
  struct Writer {
    flow::Box box;
    std::string type = {};
    const UseRecord* use = nullptr;  // of a launch
    size_t operand = 0;
    std::string_view uploaded = {};
  };
  class History;

  void Set(const flow::Box& box, const std::string& type);
  void Add(Writer writer);

  std::map<std::pair<uint64_t, uint64_t>, std::string> parts_;  // by start and end
  std::vector<Writer> writers_;                                 // each once, the latest last
};

}  // namespace clgate
