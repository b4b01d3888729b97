#include "gate/recording/process_folder.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "io/file.hpp"

namespace clgate {

std::vector<std::filesystem::path> ProcessFolders(const std::filesystem::path& run) {
  std::vector<std::filesystem::path> folders(std::filesystem::directory_iterator(run), {});
  std::ranges::sort(folders, {}, [](const std::filesystem::path& folder) {
    return std::stoull(folder.filename());
  });
  return folders;
}

std::unique_ptr<recorder::Ledger> ReadLedger(const std::filesystem::path& folder) {
  const std::string bytes = ReadFile(folder / recorder::kLedgerFile);
  auto ledger = std::make_unique<recorder::Ledger>();
  if (bytes.size() != sizeof *ledger)
    throw std::runtime_error("the recorder cannot write in " + folder.string());
  std::memcpy(ledger.get(), bytes.data(), sizeof *ledger);
  return ledger;
}

std::filesystem::path CompleteFlow(const recorder::FlowTail& tail,
                                   const std::filesystem::path& folder) {
  std::filesystem::path path = folder / recorder::kFlowFile;
  if (std::filesystem::exists(path)) std::filesystem::resize_file(path, tail.file_bytes);
  std::ofstream file(path, std::ios::binary | std::ios::app);
  if (!(file << std::string_view(tail.content.data(), tail.content.size()).substr(0, tail.bytes)
             << std::flush))
    throw std::runtime_error("the recorder cannot write in " + folder.string());
  return path;
}

}  // namespace clgate
