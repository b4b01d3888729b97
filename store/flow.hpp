#pragma once

#include <fstream>
#include <functional>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "io/mapped_file.hpp"
#include "store/flow_format.hpp"

namespace clgate::flow {

// The steps of one run of a program: those of its processes, one process after another. A step is
// decoded when it is asked for, so a long flow takes little memory.
class Flow {
 public:
  static constexpr uint64_t kNoUse = UINT64_MAX;

  // After such a wait, a thread may read zero-copy memory without any call.
  struct Wait {
    size_t steps;  // that have come before it
    uint64_t thread;
  };

  // `uses` translates the uses in the file. Without any, they stay as they are.
  void Append(const std::filesystem::path& file, std::vector<uint64_t> uses = {});

  // Asks for a file with the content of each download that no step has kept. It may be empty.
  void AddContents(const std::function<std::filesystem::path(std::string_view digest)>& file_of);

  size_t size() const { return entries_.size(); }
  // With its digest, and with its content if any step has kept that. Memories are numbered through
  // all processes.
  Step operator[](size_t index) const;
  const std::vector<Wait>& waits() const { return waits_; }
  bool has_zero_copy_memory() const { return !zero_copy_.empty(); }
  bool IsZeroCopy(uint64_t memory) const { return zero_copy_.contains(memory); }

 private:
  struct Process {
    std::unique_ptr<MappedFile> file;
    std::vector<uint64_t> uses;
  };

  struct Entry {
    std::string_view bytes, digest;
    size_t process;
  };

  std::vector<Process> processes_;
  std::vector<std::unique_ptr<MappedFile>> added_;
  std::vector<Entry> entries_;
  std::vector<Wait> waits_;
  std::unordered_set<uint64_t> zero_copy_;
  std::unordered_map<std::string_view, std::string_view> contents_;  // by digest
};

// Writes a flow into a file, with equal content only once.
class FlowWriter {
 public:
  explicit FlowWriter(const std::filesystem::path& file) : file_(file, std::ios::binary) {}

  void Add(Step step);
  void Close();  // throws if anything could not be written

 private:
  std::ofstream file_;
  std::unordered_set<std::string> written_;
};

}  // namespace clgate::flow
