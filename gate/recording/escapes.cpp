#include "gate/recording/escapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "gate/suites/descendants.hpp"
#include "gate/suites/preload.hpp"
#include "io/text.hpp"
#include "protocol/installed_drivers.hpp"
#include "recorder/ledger.hpp"

namespace clgate {
namespace {

// No driver starts, builds a kernel and launches it in less time.
constexpr std::chrono::milliseconds kTooShortForOpenCl{100};

// NVIDIA's driver starts this setuid program.
constexpr std::string_view kNvidiaHelper = "nvidia-modprobe";

bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string NameOfProcess(pid_t process) { return Printable(Trim(ProcessFile(process, "comm"))); }

bool IsHiddenFromUs(pid_t process) {
  return !std::ifstream(fmt::format("/proc/{}/maps", process)) && errno == EACCES &&
         !Contains(ProcessFile(process, "status"), "(zombie)");
}

}  // namespace

EscapeWatch::EscapeWatch(const Suite& program, std::filesystem::path folder)
    : folder_(std::move(folder)),
      drivers_(InstalledDrivers([&](const char* name) { return program.Variable(name); })) {
  if (!std::filesystem::exists("/proc/thread-self/children"))
    throw std::runtime_error(
        "this kernel cannot list a program's processes: it lacks CONFIG_PROC_CHILDREN");
}

std::optional<std::string> EscapeWatch::LookAt(const std::vector<pid_t>& processes) {
  const auto now = std::chrono::steady_clock::now();
  for (const pid_t process : processes) {
    // Reading its map would stall it. The environment shows an exec that dropped the recorder.
    if (recorded_.contains(process) &&
        Contains(ProcessFile(process, "environ"), recorder::kFolderVariable))
      continue;
    const std::string name = NameOfProcess(process);
    const std::string map = ProcessFile(process, "maps");
    if (map.empty() && name != kNvidiaHelper && IsHiddenFromUs(process) &&
        now - hidden_since_.try_emplace(process, now).first->second > kTooShortForOpenCl)
      return name + " runs as another user, so clgate cannot see whether it uses OpenCL";
    // A map that is read while its process ends may be cut short, so it is read once more.
    if (Contains(map, "libOpenCL") && !Contains(map, kRecorderName) &&
        Contains(ProcessFile(process, "maps"), "libOpenCL"))
      return name + " loads OpenCL, and was started without LD_PRELOAD or as another user";
    // A forked process maps its parent's ledger, and has its parent's hooks.
    if (Contains(map, folder_.filename().string() + '/')) {
      recorded_.insert(process);
      without_ledger_.erase(process);
    } else if (!recorded_.contains(process) &&
               std::ranges::any_of(drivers_, [&](const std::string& driver) {
                 return Contains(map, '/' + driver + ".so");
               })) {
      without_ledger_[process] = name;
    }
  }
  return std::nullopt;
}

bool EscapeWatch::HasLedger(pid_t process) const {
  return std::ranges::any_of(std::filesystem::directory_iterator(folder_), [&](const auto& entry) {
    return entry.path().filename().string().starts_with(fmt::format("{}-", process));
  });
}

// A process maps its driver a moment before it has a ledger, so only the end can tell.
std::optional<std::string> EscapeWatch::Conclude() const {
  for (const auto& [process, name] : without_ledger_) {
    if (!HasLedger(process))
      return name +
             " loads an OpenCL driver behind the recorder's back, as under RTLD_DEEPBIND, by "
             "linking to it, or as another user";
  }
  return std::nullopt;
}

}  // namespace clgate
