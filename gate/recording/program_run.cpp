#include "gate/recording/program_run.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <thread>

#include "gate/suites/preload.hpp"
#include "io/text.hpp"
#include "recorder/ledger.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

// Shorter than any driver takes to start and to build a kernel.
constexpr Seconds kGlance{0.02};

// Empty for a process that has ended.
std::string ProcessFile(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// The name of a process, from this one down, that has loaded OpenCL without the recorder, or "".
std::string FindEscape(const std::string& process, const std::string& recorder) {
  const fs::path folder = "/proc/" + process;
  // Its environment first, since reading its map stalls it.
  if (ProcessFile(folder / "environ").find(recorder) == std::string::npos) {
    const std::string map = ProcessFile(folder / "maps");
    if (map.find("libOpenCL") != std::string::npos && map.find(kRecorderName) == std::string::npos)
      return Printable(Trim(ProcessFile(folder / "comm"))) + ' ';
  }
  std::error_code gone;
  for (fs::directory_iterator thread(folder / "task", gone); thread != fs::directory_iterator();
       thread.increment(gone)) {
    std::istringstream children(ProcessFile(thread->path() / "children"));
    for (std::string child; children >> child;) {
      if (std::string name = FindEscape(child, recorder); !name.empty()) return name;
    }
  }
  return "";
}

// A program may leave its work to a process that outlives it.
bool IsStillRecording(const fs::path& folder) {
  bool is_locked = false;
  for (const fs::directory_entry& process : fs::directory_iterator(folder)) {
    const int ledger = open((process.path() / recorder::kLedgerFile).c_str(), O_RDWR | O_CLOEXEC);
    if (ledger < 0) continue;
    is_locked |= lockf(ledger, F_TEST, 0) != 0;
    close(ledger);
  }
  return is_locked;
}

}  // namespace

std::string RunWithRecorder(Suite program, const fs::path& folder) {
  const RecordOptions options = program.record.value();
  const std::string recorder = PreloadRecorder(program);
  program.environment[recorder::kFolderVariable] = folder;
  program.environment[recorder::kLimitVariable] = std::to_string(options.most_bytes);
  // From their own caches they would load binaries, which tie a recording to one driver.
  for (const auto& [name, value] :
       {std::pair{"OPENCV_OPENCL_CACHE_ENABLE", "0"}, {"PYOPENCL_NO_CACHE", "1"}}) {
    if (program.Variable(name).empty()) program.environment[name] = value;
  }
  const bool reads_terminal = options.shares_streams && isatty(STDIN_FILENO) != 0;
  Child child(program.With({}, {}),
              options.shares_streams ? Child::Role::kShared : Child::Role::kCaptured,
              reads_terminal ? Child::Reach::kProcess : Child::Reach::kDescendants);
  const auto last_output = [&] { return LogTail(child.Output()) + LogTail(child.Errors()); };
  const auto fail = [&](const std::string& fate) {
    throw std::runtime_error(fmt::format("{} {}{}", program.program.string(), fate, last_output()));
  };
  for (const auto start = std::chrono::steady_clock::now();;) {
    if (const std::optional<Ending> ending = child.WaitFor(kGlance)) {
      if (!ending->succeeded()) fail(ending->Text());
      if (!IsStillRecording(folder)) return last_output();
      std::this_thread::sleep_for(kGlance);
    } else if (const std::string name = FindEscape(std::to_string(child.id()), recorder);
               !name.empty()) {
      fail(fmt::format(
          "escapes the recorder: its process {}loads OpenCL, and was started without LD_PRELOAD",
          name));
    }
    if (std::chrono::steady_clock::now() - start > options.timeout)
      fail(fmt::format("timed out after {} (--record-timeout)", FormatDuration(options.timeout)));
  }
}

}  // namespace clgate
