// Includes that one release of fmt forgives and a later one does not.

#include <gmock/gmock.h>

#include "io/file.hpp"

namespace clgate::test {
namespace {

// fmt 11 has `join` only in ranges.h, and fmt 12.2 has no `format` in core.h.
TEST(Includes, SuitEveryReleaseOfFmt) {
  const std::filesystem::path root = SOURCE_FOLDER;
  for (const char* folder : {"benchmarks", "clc", "examples", "fixtures", "gate", "io", "protocol",
                             "recorder", "store", "tests"}) {
    for (const std::filesystem::path& file :
         std::filesystem::recursive_directory_iterator(root / folder)) {
      if (file.extension() != ".cpp" && file.extension() != ".hpp") continue;
      const std::string text = ReadFile(file);
      const auto has = [&](const std::string& part) {
        return text.find(part) != std::string::npos;
      };
      const auto includes = [&](const std::string& name) { return has("<fmt/" + name + ">"); };
      const auto calls = [&](const std::string& name) { return has("fmt::" + name + "("); };
      EXPECT_FALSE(includes("core.h")) << file;
      EXPECT_TRUE(!calls("join") || includes("ranges.h")) << file;
    }
  }
}

}  // namespace
}  // namespace clgate::test
