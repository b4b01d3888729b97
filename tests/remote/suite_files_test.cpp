#include "gate/remote/suite_files.hpp"

#include "gate/remote/remote_machine.hpp"
#include "gate/remote/sent_files.hpp"
#include "io/error.hpp"
#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class FilesToSend : public Sandbox {
 protected:
  std::filesystem::path Root() const { return Shell("printf %s \"$(pwd -P)/project\"").output; }

  void WriteAll(const std::map<std::string, std::string>& files) const {
    for (const auto& [name, text] : files) Write("project/" + name, text);
  }

  // `suite` has paths below the project.
  std::set<std::string> Of(Suite suite) const {
    suite.folder = Root();
    suite.program = Root() / suite.program;
    for (auto* paths : {&suite.workloads, &suite.sent}) {
      for (std::filesystem::path& path : *paths) path = Root() / path;
    }
    suite.machine = MachineAt({"unused"});
    std::set<std::string> names;
    for (const std::filesystem::path& file : remote::FilesToSend(suite).files)
      names.insert(file.lexically_relative(Root()));
    return names;
  }
};

TEST_F(FilesToSend, AWorkloadTakesWhatItNamesAndNoMore) {
  WriteAll(
      {{"bench/w.json", R"({"sources": ["../src/k.cl", "{fast ? 'a.cl' : 'b.cl'}"],
                 "options": "-I../api -DX=1", "include": "../more", "steps": [{"kernel": "k"}],
                 "a": {"file": "data/x{n}.npy"}, "b": {"file": "caf\u00e9 noir.bin"},
                 "c": {"file": "../../outside.bin"}, "d": {"file": "../.env"}, "e": {"file": "{a}.{b}"}, "name": "{a}.txt"})"},
       {"src/k.cl", "#include \"near.h\"  // as other.cl does\n// other.cl\n#include <cl/api.h>\n"},
       {"src/near.h", "#include \"late.h\""},
       {"api/cl/api.h", ""},
       {"more/late.h", ""},
       {"bench/a.cl", ""},
       {"bench/b.cl", ""},
       {"bench/data/x1.npy", ""},
       {"bench/caf\u00e9 noir.bin", ""},
       {"bench/data/y1.npy", ""},
       {"bench/credentials.json", R"({"key": "secret.txt"})"},
       {"bench/secret.txt", ""},
       {"src/other.cl", ""},
       {".env", ""},
       {"../outside.bin", ""}});
  const std::set<std::string> named = {
      "api/cl/api.h",      "bench/a.cl",   "bench/b.cl",  "bench/caf\u00e9 noir.bin",
      "bench/data/x1.npy", "bench/w.json", "more/late.h", "src/k.cl",
      "src/near.h"};
  EXPECT_EQ(Of({.program = {}, .workloads = {"bench/w.json"}}), named);
  EXPECT_EQ(Of({.program = {}, .workloads = {"bench"}}), named);
}

TEST_F(FilesToSend, AProgramTakesWhatGitTracksAndWhatItNames) {
  WriteAll(
      {{".gitignore", "build\n*.key\n"},
       {"tracked.dat", ""},
       {".github/tracked.yml", ""},
       {"build/app",
        "#!/bin/sh\nload generated/table.bin $dir/blur.cl token ../outside.txt\n# private.key\n"},
       {"build/generated/table.bin", ""},
       {"build/blur.cl", ""},
       {"build/app.o", ""},
       {"build/given.bin", ""},
       {"build/asked.bin", ""},
       {"../outside.txt", ""},
       {"private.key", ""}});
  Shell(
      "cd project; ln -s ../outside.txt link.txt; git init -q; git add -A; touch new.h notes.txt "
      "token");
  EXPECT_THAT(Of({.program = "build/app",
                  .arguments = {"--in=build/given.bin", ".", "../outside.txt"},
                  .sent = {"build/asked.bin"}}),
              ElementsAre(".github/tracked.yml", ".gitignore", "build/app", "build/asked.bin",
                          "build/blur.cl", "build/generated/table.bin", "build/given.bin", "new.h",
                          "tracked.dat"));
}

TEST_F(FilesToSend, WorkloadsBehindALinkOutOfTheProjectAreNotLostSilently) {
  WriteAll({{"bench/a.json", R"({"kernel": 1})"}, {"../shared/b.json", R"({"kernel": 1})"}});
  Shell("ln -s ../../shared project/bench/more");
  EXPECT_THROW(Of({.program = {}, .workloads = {"bench"}}), UsageError);
  EXPECT_THAT(Of({.program = {}, .workloads = {"bench"}, .sent = {"bench/more"}}),
              ElementsAre("../shared/b.json", "bench/a.json"));
}

TEST_F(FilesToSend, AFileThatWasNotSentIsNeverTakenForAnInput) {
  WriteAll({{"private.key", ""}});
  const remote::SentFiles sent;
  remote::UsedFiles used;
  used.loaded.data = {Root() / "private.key"};
  EXPECT_TRUE(sent.Here(used).data.empty());
}

}  // namespace
}  // namespace clgate::test
