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

}  // namespace
}  // namespace clgate
