#include "recorder/store.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <utility>

#include "recorder/records_json.hpp"

namespace clgate::recorder {
namespace {

namespace fs = std::filesystem;

void Require(bool holds, const fs::path& path) {
  if (!holds) throw std::system_error(errno, std::generic_category(), path);
}

struct Closer {
  void operator()(FILE* file) const { std::fclose(file); }
};

std::unique_ptr<FILE, Closer> Open(const fs::path& path, const char* mode) {
  std::unique_ptr<FILE, Closer> file(std::fopen(path.c_str(), mode));
  Require(file != nullptr, path);
  return file;
}

void WriteWhole(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  const auto file = Open(path, "we");
  Require(std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
              std::fflush(file.get()) == 0,
          path);
}

// The other blocks become holes in the file, which take no time or room.
void WriteBlocks(const fs::path& path, const BlockSource& data, const std::vector<size_t>& blocks) {
  const auto file = Open(path, "we");
  data.read(blocks, [&](size_t block, std::string_view content) {
    Require(std::fseek(file.get(), static_cast<long>(block * kBytesOfBlobBlock), SEEK_SET) == 0 &&
                std::fwrite(content.data(), 1, content.size(), file.get()) == content.size(),
            path);
  });
  Require(std::fflush(file.get()) == 0, path);
  fs::resize_file(path, data.bytes);
}

struct Settings {
  std::string folder, limit, content_limit, mode, earlier;
};

// Read as the library is loaded, since a program may clear its environment.
const Settings& Given() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
  };
  static const auto* const settings = new Settings{
      variable(kFolderVariable), variable(kLimitVariable), variable(kContentLimitVariable),
      variable(kModeVariable), variable(kEarlierVariable)};
  return *settings;
}
[[gnu::constructor]] void ReadSettings() { Given(); }

bool LinkToEarlierData(const fs::path& path) {
  const std::string& folders = Given().earlier;
  for (size_t start = 0, end = 0; (end = folders.find('\n', start)) != std::string::npos;
       start = end + 1) {
    const fs::path earlier =
        fs::path(folders.substr(start, end - start)) / kDataFolder / path.filename();
    if (link(earlier.c_str(), path.c_str()) == 0) return true;
  }
  return false;
}

}  // namespace

bool IsRecording() { return !Given().folder.empty(); }

Mode ModeOfRun() { return static_cast<Mode>(Given().mode[0]); }

std::string ReadWhole(const fs::path& path) {
  std::string content(fs::file_size(path), '\0');
  content.resize(std::fread(content.data(), 1, content.size(), Open(path, "re").get()));
  return content;
}

Store::Store()
    : limit_(std::stoull(Given().limit)), content_limit_(std::stoull(Given().content_limit)) {
  std::string name = Given().folder + '/' + std::to_string(getpid()) + "-XXXXXX";
  Require(mkdtemp(name.data()) != nullptr, name);
  folder_ = name;
  // Whole, since a page that the disk has no room for would kill the program.
  const fs::path path = folder_ / kLedgerFile;
  WriteWhole(path, std::string(sizeof(Ledger), '\0'));
  const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
  Require(descriptor >= 0, path);
  void* const memory =
      mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  close(descriptor);  // the program would see its number taken
  Require(memory != MAP_FAILED, path);
  ledger_ = static_cast<Ledger*>(memory);
}

BlockSource BlockSource::Of(std::string_view content) {
  return {content.size(), [content](const std::vector<size_t>& blocks, const Take& take) {
            for (const size_t block : blocks)
              take(block, content.substr(block * kBytesOfBlobBlock, kBytesOfBlobBlock));
          }};
}

std::vector<std::string> Store::DigestsOf(const BlockSource& data) {
  const std::vector<std::string> prints = data.fingerprints();
  std::vector<size_t> unknown;
  std::set<std::string_view> asked;
  for (size_t block = 0; block < data.blocks(); ++block) {
    if (block >= prints.size() ||
        (!digests_.contains(prints[block]) && asked.insert(prints[block]).second))
      unknown.push_back(block);
  }
  std::vector<std::string> digests(data.blocks());
  std::map<std::string, std::string> learned;
  data.read(unknown, [&](size_t block, std::string_view content) {
    digests[block] = BlockDigest(content);
    if (block < prints.size()) learned[prints[block]] = digests[block];
  });
  for (size_t block = 0; block < prints.size(); ++block) {
    const auto& known = learned.contains(prints[block]) ? learned : digests_;
    if (known.contains(prints[block])) digests[block] = known.at(prints[block]);
  }
  // Another thread may have written a block between its fingerprint and its read.
  if (!learned.empty() && data.fingerprints() == prints) digests_.merge(learned);
  return digests;
}

std::optional<std::string> Store::AddData(const BlockSource& data) {
  const std::vector<std::string> digests = DigestsOf(data);
  std::vector<size_t> filled;
  uint64_t bytes = 0;
  for (size_t block = 0; block < digests.size(); ++block) {
    if (digests[block].empty()) continue;
    filled.push_back(block);
    bytes += data.BytesOf(block);
  }
  if (filled.empty()) return "";
  std::string name = BlobNameOfBlocks(digests, data.bytes) + ".bin";
  if (!data_.contains(name)) {
    if (!HasRoom(bytes)) return std::nullopt;
    const fs::path path = folder_ / kDataFolder / name;
    fs::create_directories(path.parent_path());
    if (!LinkToEarlierData(path)) WriteBlocks(path, data, filled);
    stored_bytes_ += bytes;
  }
  data_[name] = {bytes, data_[name].users + 1};
  return name;
}

void Store::DropData(const std::string& name) {
  const auto data = data_.find(name);
  if (data == data_.end() || --data->second.users > 0) return;
  fs::remove(folder_ / kDataFolder / name);
  stored_bytes_ -= data->second.bytes;
  data_.erase(data);
}

void Store::AddProgram(const ProgramFiles& program) {
  if (!programs_.insert(program.record.id).second) return;
  for (const auto& [name, content] : program.contents)
    WriteWhole(folder_ / kProgramsFolder / program.record.id / name, content);
}

// In one step, since the process may be killed at any moment.
void Store::WriteUse(size_t tally, const UseRecord& use) const {
  const fs::path draft = folder_ / kUsesFolder / "draft";
  WriteWhole(draft,
             nlohmann::json(use).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  fs::rename(draft, draft.parent_path() / std::to_string(tally));
}

void Store::AppendToFlow(std::string_view head, std::string_view content) {
  FlowTail& tail = ledger_->flow;
  if (tail.bytes + head.size() + content.size() <= tail.content.size()) {
    std::ranges::copy(content, std::ranges::copy(head, tail.content.data() + tail.bytes).out);
    tail.bytes += head.size() + content.size();
    return;
  }
  const fs::path path = folder_ / kFlowFile;
  const auto file = Open(path, "ae");
  for (const std::string_view part : {{tail.content.data(), tail.bytes}, head, content})
    Require(part.empty() || std::fwrite(part.data(), 1, part.size(), file.get()) == part.size(),
            path);
  Require(std::fflush(file.get()) == 0, path);
  tail.file_bytes += std::exchange(tail.bytes, 0) + head.size() + content.size();
}

}  // namespace clgate::recorder
