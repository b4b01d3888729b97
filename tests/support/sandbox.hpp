#pragma once

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "io/file.hpp"

namespace clgate::test {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

struct Finished {
  int code = 0;
  std::string output;
  std::string errors;
};
std::ostream& operator<<(std::ostream& stream, const Finished& finished);

::testing::Matcher<const Finished&> Exits(int code);

// On either stream. Line breaks count as blanks, since messages are wrapped.
::testing::Matcher<const Finished&> Says(const std::string& text);
::testing::Matcher<const Finished&> Exits(int code, const std::string& text);

// Starts a line whose kernels take 100 us, or twice that when their source holds "SLOW".
inline const std::string kScriptedTimes =
    "export OPENCL_LAYERS=\"$DOUBLES/libtimer-layer.so\" TIMER_SLOW_IF=SLOW; ";

// Runs the programs as a user does: from a shell, in a folder of the test's own.
class Sandbox : public ::testing::Test {
 protected:
  Sandbox() { CreateFolder(folder_); }

  // The PATH has clgate, clgate-bench and the doubles. `$TOY` is the toy suite.
  Finished Shell(const std::string& line) const;

  std::string Read(const std::string& name) const;
  nlohmann::json ReadJson(const std::string& name) const;
  void Write(const std::string& name, const std::string& content) const;
  // Leaves out the time of a recorded program's whole run, which cannot be scripted.
  void IgnoreWholeTime() const {
    Write("clgate.json", R"({"rules": [{"case": "total/w.*", "ignore": true}]})");
  }
  bool Exists(const std::string& name) const;

  // A result file with one process for each of a case's times.
  void WriteTimes(const std::string& name, const std::map<std::string, std::vector<double>>& times,
                  const nlohmann::json& context = nlohmann::json::object()) const;

  // The cases of the verdict v.json.
  std::map<std::string, std::string> Statuses() const;
  nlohmann::json Judged(const std::string& name) const;

 private:
  TemporaryFolder parent_;
  // Users' paths have blanks and accents too.
  std::filesystem::path folder_ = parent_.path() / "caf\u00e9 au lait";
};

}  // namespace clgate::test
