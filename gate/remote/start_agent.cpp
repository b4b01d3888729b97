#include "gate/remote/start_agent.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <iostream>

#include "gate/remote/messages.hpp"
#include "gate/suites/libraries.hpp"
#include "io/arguments.hpp"
#include "io/file.hpp"
#include "io/mapped_file.hpp"
#include "io/text.hpp"
#include "store/blob_name.hpp"

namespace clgate::remote {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStartScript =
#include "start_agent.sh.inc"
    ;
constexpr std::string_view kSaidByShell = "clgate-says: ";

// By their paths in the folder of a build there.
using OwnFiles = std::map<std::string, fs::path>;

OwnFiles OwnPrograms() {
  const fs::path own = fs::canonical("/proc/self/exe");
  OwnFiles programs = {{"clgate", own}};
  if (const fs::path bench = own.parent_path() / "clgate-bench"; fs::exists(bench))
    programs["clgate-bench"] = bench;
  return programs;
}

std::string NameOfBuild(const OwnFiles& programs) {
  std::string names;
  for (const auto& [name, path] : programs) names += BlobName(MappedFile(path).bytes());
  return BlobName(names);
}

// Returns what the shell says next.
std::string SendPrograms(const OwnFiles& programs, Link& link) {
  OwnFiles files = programs;
  for (const auto& [program, path] : programs) {
    Suite suite;
    suite.program = path;
    for (const auto& [name, library] : LinkedLibraries(suite)) {
      if (!library.empty() && !IsPartOfLibc(name))
        files["lib/" + fs::path(name).filename().string()] = library;
    }
  }
  std::vector<std::string> words = {"receive_programs"};
  std::vector<std::string> contents;
  for (const auto& [name, path] : files) {
    contents.push_back(Compressed(MovableCopy(path)));
    words.insert(words.end(), {name, std::to_string(contents.back().size())});
  }
  link.Write(ShellLine(words) + '\n');
  for (const std::string& content : contents) {
    if (std::string answer = link.ReadLineAfter(kSaidByShell); answer != "ready") return answer;
    link.Write(content);
  }
  return link.ReadLineAfter(kSaidByShell);
}

// `answer` has that machine's processor, and what its installed clgate says of its version.
[[noreturn]] void AskToInstall(std::string_view answer, const utsname& here, const Route& route) {
  const std::string processor = Printable(Split(answer, ' ').at(1));
  const bool has_other = answer.find(" clgate") != std::string_view::npos;
  const std::string message = fmt::format(
      "{} needs its own clgate " CLGATE_VERSION
      ", since this one does not run {}. It has {}. Build "
      "one from the same sources as this one{}, and put it on the PATH there",
      route.name, processor == here.machine ? "with its C library" : "on " + processor,
      has_other ? "a clgate from other sources" : "none on its PATH",
      processor == "aarch64" && processor != here.machine ? ", as scripts/build-arm64 does" : "");
  Throw({/*is_of_usage=*/true, message, {}, route.name});
}

}  // namespace

std::string_view ProtocolName() {
  return CLGATE_VERSION "-"
#include "protocol_hash.inc"
      ;
}

void StartAgent(Link& link, const Route& route) {
  utsname here{};
  uname(&here);
  const OwnFiles programs = OwnPrograms();
  link.Write(fmt::format("build={} system='{} {}' protocol={}\n{}\nstart_agent\n",
                         NameOfBuild(programs), here.sysname, here.machine, ProtocolName(),
                         kStartScript));
  std::string answer = link.ReadLineAfter(kSaidByShell);
  if (answer == "lacking") {
    std::cerr << "Sending clgate to " + Printable(route.command) + '\n';
    answer = SendPrograms(programs, link);
  }
  if (answer.starts_with("unfit ")) AskToInstall(answer, here, route);
  if (answer == "starting") return;
  const std::string message = fmt::format(
      "{} cannot store clgate's programs in ~/.cache/clgate. Make room there, or add `env "
      "XDG_CACHE_HOME=FOLDER` to the end of the command of --on",
      route.name);
  Throw({/*is_of_usage=*/false, message, {}, route.name});
}

}  // namespace clgate::remote
