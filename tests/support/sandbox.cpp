#include "tests/support/sandbox.hpp"

#include <cstdlib>
#include <iterator>
#include <sstream>

#include "gate/suites/child.hpp"

namespace clgate::test {
namespace {

std::string OnOneLine(const Finished& finished) {
  std::istringstream words(finished.output + " " + finished.errors);
  std::string line;
  for (std::string word; words >> word;) line += word + " ";
  return line;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
  return stream << "exit code " << finished.code << "\n" << finished.output << finished.errors;
}

::testing::Matcher<const Finished&> Exits(int code) {
  return ::testing::Field("code", &Finished::code, code);
}

::testing::Matcher<const Finished&> Says(const std::string& text) {
  return ::testing::ResultOf(OnOneLine, HasSubstr(text));
}

::testing::Matcher<const Finished&> Exits(int code, const std::string& text) {
  return AllOf(Exits(code), Says(text));
}

Finished Sandbox::Shell(const std::string& line) const {
  const Environment environment = {
      {"PATH", std::string(PROGRAM_FOLDER ":" TEST_FOLDER "/doubles:") + std::getenv("PATH")},
      {"TOY", TEST_FOLDER "/doubles/toy-enable-new-dtags"},
      {"DOUBLES", TEST_FOLDER "/doubles"},
      {"CLGATE_DEVICE", "cpu"},
      {"CLGATE_CACHE_DIR", folder_ / "binaries"},
      {"CLGATE_LOCK_DIR", parent_.path()},
      {"POCL_CACHE_DIR", TEST_FOLDER "/pocl-cache"},
      {"SCRIPTS", SOURCE_FOLDER "/scripts"},
      {"GIT_CONFIG_GLOBAL", "/dev/null"},
      {"GIT_AUTHOR_NAME", "test"},
      {"GIT_AUTHOR_EMAIL", "test@example.com"},
      {"GIT_COMMITTER_NAME", "test"},
      {"GIT_COMMITTER_EMAIL", "test@example.com"}};
  Child shell({{"sh", "-c", line}, environment, folder_}, Child::Role::kCaptured);
  const Ending ending = shell.Wait();
  return {ending.signal != 0 ? 128 + ending.signal : ending.exit_code, shell.output().Whole(),
          shell.errors().Whole()};
}

std::string Sandbox::Read(const std::string& name) const { return ReadFile(folder_ / name); }

nlohmann::json Sandbox::ReadJson(const std::string& name) const {
  return nlohmann::json::parse(Read(name));
}

void Sandbox::Write(const std::string& name, const std::string& content) const {
  CreateFolder((folder_ / name).parent_path());
  WriteFile(folder_ / name, content);
}

bool Sandbox::Exists(const std::string& name) const {
  return std::filesystem::exists(folder_ / name);
}

void Sandbox::WriteTimes(const std::string& name,
                         const std::map<std::string, std::vector<double>>& times,
                         const nlohmann::json& context) const {
  nlohmann::json rows = nlohmann::json::array();
  for (const auto& [case_name, figures] : times) {
    for (size_t i = 0; i < figures.size(); ++i) {
      rows.push_back({{"name", case_name}, {"real_time", figures[i]}, {"process_index", i}});
    }
  }
  Write(name, nlohmann::json{{"context", context}, {"benchmarks", rows}}.dump(1));
}

std::map<std::string, std::string> Sandbox::Statuses() const {
  std::map<std::string, std::string> statuses;
  const nlohmann::json verdict = ReadJson("v.json");
  for (const nlohmann::json& row : verdict.at("cases")) statuses[row.at("name")] = row.at("status");
  return statuses;
}

nlohmann::json Sandbox::Judged(const std::string& name) const {
  const nlohmann::json verdict = ReadJson("v.json");
  for (const nlohmann::json& row : verdict.at("cases")) {
    if (row.at("name") == name) return row;
  }
  throw std::runtime_error("the verdict has no case " + name);
}

}  // namespace clgate::test
