#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "recorder/ledger.hpp"
#include "recorder/program_files.hpp"
#include "store/blob_name.hpp"

namespace clgate::recorder {

// Whether clgate has named a folder.
bool IsRecording();
Mode ModeOfRun();

std::string ReadWhole(const std::filesystem::path& path);

// Data that is read a block at a time, and only as far as the store needs it.
struct BlockSource {
  using Take = std::function<void(size_t block, std::string_view content)>;

  size_t bytes = 0;
  std::function<void(const std::vector<size_t>& blocks, const Take&)> read = {};
  // Of the first blocks, if any, as they are now. Blocks with one fingerprint have one content.
  std::function<std::vector<std::string>()> fingerprints = [] {
    return std::vector<std::string>();
  };

  static BlockSource Of(std::string_view content);
  size_t blocks() const { return (bytes + kBytesOfBlobBlock - 1) / kBytesOfBlobBlock; }
  size_t BytesOf(size_t block) const {
    return std::min(kBytesOfBlobBlock, bytes - block * kBytesOfBlobBlock);
  }
};

// One process's folder. Its functions throw when they cannot write.
class Store {
 public:
  Store();

  Ledger& ledger() { return *ledger_; }
  uint64_t limit() const { return limit_; }
  uint64_t content_limit() const { return content_limit_; }  // for the data of transfers

  // Whether there is room for this much more, within the given part of the limit.
  bool HasRoom(uint64_t bytes, uint64_t parts = 1) const {
    return stored_bytes_ + bytes <= limit_ / parts;
  }

  // Returns its name, or nothing if there is no room for it. Equal data is stored once, and blocks
  // of zeros not at all.
  std::optional<std::string> AddData(const BlockSource& data);

  // Undoes one AddData.
  void DropData(const std::string& name);

  void AddProgram(const ProgramFiles& program);
  void WriteUse(size_t tally, const UseRecord& use) const;
  void AppendToFlow(std::string_view head, std::string_view content);

 private:
  struct Data {
    uint64_t bytes = 0;
    size_t users = 0;
  };

  std::vector<std::string> DigestsOf(const BlockSource& data);

  std::filesystem::path folder_;
  uint64_t limit_, content_limit_;
  Ledger* ledger_ = nullptr;
  uint64_t stored_bytes_ = 0;
  std::map<std::string, Data> data_;
  std::map<std::string, std::string> digests_;  // of blocks, by fingerprint
  std::set<std::string> programs_;
};

}  // namespace clgate::recorder
