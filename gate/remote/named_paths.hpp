#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

// The words in a text that may be paths. Most of them name no file.
namespace clgate::remote {

using Words = std::set<std::string>;

// Adds the parts of `text` between quotes and line breaks, and the words in those. -Iheaders gives
// "headers", and --in=a.bin gives "a.bin".
void AddWords(std::string_view text, Words& words);

// Those of a program, a script or a source. Nothing for a file of data.
Words WordsOfCode(const std::filesystem::path& file);

// Those of a workload file's strings. In a name such as "x{n}.npy", the expression becomes a "*".
Words WordsOfWorkload(const std::filesystem::path& file);

}  // namespace clgate::remote
