#include "gate/suites/libraries.hpp"

#include <elf.h>

#include <cstring>

#include "io/file.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

// All zeros past the end of the bytes.
template <typename Record>
Record RecordAt(const std::string& bytes, size_t offset) {
  Record record{};
  if (offset < bytes.size() && bytes.size() - offset >= sizeof(Record)) {
    std::memcpy(&record, bytes.data() + offset, sizeof(Record));
  }
  return record;
}

bool IsBinary(const std::string& bytes) {
  return bytes.starts_with(ELFMAG) &&
         RecordAt<Elf64_Ehdr>(bytes, 0).e_ident[EI_CLASS] == ELFCLASS64;
}

}  // namespace

bool IsSystemFile(const std::filesystem::path& path) {
  static const Pattern kSystemFolder("^((/usr)?/(lib(32|64)?|s?bin)|/proc)/");
  return kSystemFolder.IsFoundIn(path.string());
}

std::map<std::string, std::filesystem::path> OwnLibraries(const Suite& suite) {
  Child ldd({{"ldd", suite.program}, suite.environment}, Child::Role::kCaptured);
  const Ending ending = ldd.Wait();
  // It exits with 1 for a static binary or a script.
  if (!ending.succeeded() && ending.exit_code != 1) {
    throw std::runtime_error("ldd " + ending.Text() + LastLines(ldd.errors().Whole()));
  }
  std::map<std::string, std::filesystem::path> libraries;
  const std::string output = ldd.output().Whole();
  for (std::string_view line : Split(output, '\n')) {
    if (!line.starts_with('\t')) continue;
    line = Trim(line.substr(0, line.rfind(" (0x")));
    const size_t arrow = line.find(" => ");
    const std::string name(line.substr(0, arrow));
    const std::string path(arrow == std::string_view::npos ? line : line.substr(arrow + 4));
    if (path == "not found") libraries[name] = "";
    // The kernel's own library has no path.
    if (path.find('/') != std::string::npos && !IsSystemFile(path)) libraries[name] = path;
  }
  return libraries;
}

std::string CodeHash(const Suite& suite, const std::vector<std::filesystem::path>& inputs) {
  std::string hashes;
  if (suite.workloads.empty()) {
    hashes = HashText(MovableCopy(suite.program));
    for (const auto& [name, path] : OwnLibraries(suite)) {
      if (!path.empty()) hashes += HashText(MovableCopy(path));
    }
  }
  for (const std::filesystem::path& input : inputs) hashes += HashOfFile(input);
  return HashText(hashes);
}

std::string HashOfLoadedPart(const std::filesystem::path& path) {
  std::string binary = MovableCopy(path);
  if (!IsBinary(binary)) return HashText(binary);
  auto header = RecordAt<Elf64_Ehdr>(binary, 0);
  header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
  std::memcpy(binary.data(), &header, std::min(sizeof header, binary.size()));
  size_t end = 0;
  for (size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = RecordAt<Elf64_Phdr>(binary, header.e_phoff + i * header.e_phentsize);
    const size_t start = std::min<size_t>(segment.p_offset, binary.size());
    const size_t bytes = std::min<size_t>(segment.p_filesz, binary.size() - start);
    if (segment.p_type == PT_NOTE) binary.replace(start, bytes, bytes, '\0');
    end = std::max(end, start + bytes);
  }
  binary.resize(end);
  return HashText(binary);
}

uint64_t MachineCodeBytes(const std::filesystem::path& library) {
  const std::string binary = ReadFile(library);
  const auto header = RecordAt<Elf64_Ehdr>(binary, 0);
  uint64_t bytes = 0;
  for (size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = RecordAt<Elf64_Phdr>(binary, header.e_phoff + i * header.e_phentsize);
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) bytes += segment.p_filesz;
  }
  return bytes;
}

bool IsScript(const std::filesystem::path& program) { return !IsBinary(ReadFile(program)); }

std::string MovableCopy(const std::filesystem::path& path) {
  std::string binary = ReadFile(path);
  if (!IsBinary(binary)) return binary;
  const auto header = RecordAt<Elf64_Ehdr>(binary, 0);
  for (size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = RecordAt<Elf64_Phdr>(binary, header.e_phoff + i * header.e_phentsize);
    if (segment.p_type != PT_DYNAMIC) continue;
    for (size_t at = segment.p_offset;; at += sizeof(Elf64_Dyn)) {
      auto entry = RecordAt<Elf64_Dyn>(binary, at);
      if (entry.d_tag == DT_NULL) break;
      if (entry.d_tag == DT_RPATH) entry.d_tag = DT_RUNPATH;
      std::memcpy(binary.data() + at, &entry, sizeof(entry));
    }
  }
  return binary;
}

}  // namespace clgate
