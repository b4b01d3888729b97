#include "store/upgrade.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "io/file.hpp"

namespace clgate {
namespace {

TEST(Upgrade, KeepsABuffersDeclaredTypeAndDropsAGuessedOne) {
  Json index = Json::parse(
      ReadFile(SOURCE_FOLDER "/tests/data/formats/1/recorded/recording/clgate-recording.json"));
  index["uses"][0]["samples"][0]["arguments"][1]["type"] = "";
  Upgrade(StoredFile::kRecording, index);
  const Json& memories = index["uses"][0]["samples"][0]["memories"];
  EXPECT_EQ(memories[0]["values"], "float");
  EXPECT_EQ(memories[1]["values"], "");
  EXPECT_EQ(memories[1]["type"], "float");  // as its workload file has it
}

TEST(Upgrade, TellsWhereAnOldSuiteHasDied) {
  const auto stop_of = [](const char* message) {
    Json row = {{"error_message", message}};
    Upgrade(StoredFile::kFailedRow, row);
    return row.value("stopped", "");
  };
  EXPECT_EQ(stop_of("the suite stopped during this case"), "during");
  EXPECT_EQ(stop_of("the suite stopped before this case ended"), "before");
  EXPECT_EQ(stop_of("timed out"), "");
}

}  // namespace
}  // namespace clgate
