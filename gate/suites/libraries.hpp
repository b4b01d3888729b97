#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "gate/suites/suite.hpp"

namespace clgate {

// Whether a program or library is one that the distribution has installed.
bool IsSystemFile(const std::filesystem::path& path);

// The libraries that a suite links from outside the system's folders, by the name it asks for.
// One that cannot be found has an empty path.
std::map<std::string, std::filesystem::path> OwnLibraries(const Suite& suite);

// A hash of the program, its own libraries and the `inputs` that it reads. The clgate-bench behind
// a suite of workload files is no part of it.
std::string CodeHash(const Suite& suite, const std::vector<std::filesystem::path>& inputs);

// A hash of what the loader maps of a program or library, without its notes. So debug information
// and the build's ID do not count. Of any other file, it is a hash of all.
std::string HashOfLoadedPart(const std::filesystem::path& path);

// The size of a library's executable segments.
uint64_t MachineCodeBytes(const std::filesystem::path& library);

// Anything but a 64-bit ELF file: it starts some other program.
bool IsScript(const std::filesystem::path& program);

// A file's bytes, with any RPATH, which outranks LD_LIBRARY_PATH, turned into a RUNPATH, which does
// not.
std::string MovableCopy(const std::filesystem::path& path);

}  // namespace clgate
