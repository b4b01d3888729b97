#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "gate/suites/elf_file.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// Whether a program or library is one that the distribution has installed.
bool IsSystemFile(const std::filesystem::path& path);

// Whether a library of this name is a part of the C library, which must be the machine's own.
bool IsPartOfLibc(const std::string& name);

// By the name that a program asks for. One that cannot be found has an empty path.
using Libraries = std::map<std::string, std::filesystem::path>;

// All that this machine's loader would give the suite.
Libraries LinkedLibraries(const Suite& suite);

// Those from outside the system's folders. A suite of another machine has the ones that its search
// paths lead to here.
Libraries OwnLibraries(const Suite& suite);

// A hash of the program, its own libraries and the `inputs` that it reads. The clgate-bench behind
// a suite of workload files is no part of it.
std::string CodeHash(const Suite& suite, const std::vector<std::filesystem::path>& inputs);

}  // namespace clgate
