#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// Reading programs and libraries, which may be for another processor.
namespace clgate {

// What a program or library asks of the loader. A script asks nothing.
struct LoaderNeeds {
  uint16_t processor = 0;
  std::vector<std::string> libraries = {};
  std::string search_path = {};  // its RUNPATH or RPATH
};

LoaderNeeds NeedsOf(const std::filesystem::path& path);

// A hash of what the loader maps of a program or library, without its notes. So debug information
// and the build's ID do not count. Of any other file, it is a hash of all.
std::string HashOfLoadedPart(const std::filesystem::path& path);

// The size of a library's executable segments.
uint64_t MachineCodeBytes(const std::filesystem::path& library);

// It has no symbols but those that the loader needs.
bool IsStripped(const std::filesystem::path& path);

// Anything but a 64-bit ELF file: it starts some other program.
bool IsScript(const std::filesystem::path& program);

// A file's bytes, with any RPATH, which outranks LD_LIBRARY_PATH, turned into a RUNPATH, which does
// not.
std::string MovableCopy(const std::filesystem::path& path);

}  // namespace clgate
