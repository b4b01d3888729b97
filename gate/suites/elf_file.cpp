#include "gate/suites/elf_file.hpp"

#include <elf.h>

#include <cstring>
#include <map>

#include "io/file.hpp"
#include "io/mapped_file.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

// All zeros past the end of the bytes.
template <typename Record>
Record RecordAt(std::string_view bytes, size_t offset) {
  Record record{};
  if (offset < bytes.size() && bytes.size() - offset >= sizeof(Record)) {
    std::memcpy(&record, bytes.data() + offset, sizeof(Record));
  }
  return record;
}

bool IsBinary(std::string_view bytes) {
  return bytes.starts_with(ELFMAG) &&
         RecordAt<Elf64_Ehdr>(bytes, 0).e_ident[EI_CLASS] == ELFCLASS64;
}

std::vector<Elf64_Phdr> SegmentsOf(std::string_view binary) {
  const auto header = RecordAt<Elf64_Ehdr>(binary, 0);
  std::vector<Elf64_Phdr> segments(IsBinary(binary) ? header.e_phnum : 0);
  for (size_t i = 0; i < segments.size(); ++i)
    segments[i] = RecordAt<Elf64_Phdr>(binary, header.e_phoff + i * header.e_phentsize);
  return segments;
}

// What the file tells the loader, by each entry's place in the file.
std::map<size_t, Elf64_Dyn> DynamicEntriesOf(std::string_view binary) {
  std::map<size_t, Elf64_Dyn> entries;
  for (const Elf64_Phdr& segment : SegmentsOf(binary)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (size_t at = segment.p_offset; RecordAt<Elf64_Dyn>(binary, at).d_tag != DT_NULL;
         at += sizeof(Elf64_Dyn))
      entries[at] = RecordAt<Elf64_Dyn>(binary, at);
  }
  return entries;
}

// The string that is loaded at this address, or "".
std::string StringAt(std::string_view binary, uint64_t address) {
  for (const Elf64_Phdr& segment : SegmentsOf(binary)) {
    if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_filesz) continue;
    const std::string_view rest =
        binary.substr(std::min(binary.size(), segment.p_offset + address - segment.p_vaddr));
    return std::string(rest.substr(0, rest.find('\0')));
  }
  return "";
}

}  // namespace

LoaderNeeds NeedsOf(const std::filesystem::path& path) {
  const MappedFile file(path);
  const std::map<size_t, Elf64_Dyn> entries = DynamicEntriesOf(file.bytes());
  uint64_t strings = 0;
  for (const auto& [at, entry] : entries) {
    if (entry.d_tag == DT_STRTAB) strings = entry.d_un.d_ptr;
  }
  LoaderNeeds needs{.processor = RecordAt<Elf64_Ehdr>(file.bytes(), 0).e_machine};
  for (const auto& [at, entry] : entries) {
    const uint64_t text = strings + entry.d_un.d_val;
    if (entry.d_tag == DT_NEEDED) needs.libraries.push_back(StringAt(file.bytes(), text));
    if (entry.d_tag == DT_RPATH || entry.d_tag == DT_RUNPATH)
      needs.search_path = StringAt(file.bytes(), text);
  }
  return needs;
}

std::string HashOfLoadedPart(const std::filesystem::path& path) {
  std::string binary = MovableCopy(path);
  if (!IsBinary(binary)) return HashText(binary);
  auto header = RecordAt<Elf64_Ehdr>(binary, 0);
  header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
  std::memcpy(binary.data(), &header, std::min(sizeof header, binary.size()));
  size_t end = 0;
  for (const Elf64_Phdr& segment : SegmentsOf(binary)) {
    const size_t start = std::min<size_t>(segment.p_offset, binary.size());
    const size_t bytes = std::min<size_t>(segment.p_filesz, binary.size() - start);
    if (segment.p_type == PT_NOTE) binary.replace(start, bytes, bytes, '\0');
    end = std::max(end, start + bytes);
  }
  binary.resize(end);
  return HashText(binary);
}

uint64_t MachineCodeBytes(const std::filesystem::path& library) {
  uint64_t bytes = 0;
  for (const Elf64_Phdr& segment : SegmentsOf(ReadFile(library))) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) bytes += segment.p_filesz;
  }
  return bytes;
}

bool IsStripped(const std::filesystem::path& path) {
  const MappedFile file(path);
  const auto header = RecordAt<Elf64_Ehdr>(file.bytes(), 0);
  for (size_t i = 0; i < header.e_shnum; ++i) {
    if (RecordAt<Elf64_Shdr>(file.bytes(), header.e_shoff + i * header.e_shentsize).sh_type ==
        SHT_SYMTAB)
      return false;
  }
  return true;
}

bool IsScript(const std::filesystem::path& program) { return !IsBinary(ReadFile(program)); }

std::string MovableCopy(const std::filesystem::path& path) {
  std::string binary = ReadFile(path);
  for (auto [at, entry] : DynamicEntriesOf(binary)) {
    if (entry.d_tag == DT_RPATH) entry.d_tag = DT_RUNPATH;
    std::memcpy(binary.data() + at, &entry, sizeof(entry));
  }
  return binary;
}

}  // namespace clgate
