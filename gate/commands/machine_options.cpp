#include "gate/commands/machine_options.hpp"

#include <fmt/format.h>

#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate {

void MachineOptions::Declare(CommandLine& line, Count count) {
  count_ = count;
  line.AddTexts("--on",
                fmt::format("Measure where this command starts a shell, as 'ssh board' does{}",
                            count == Count::kOne ? "" : "; repeatable"),
                commands_);
  if (count == Count::kSeveralOrSpread)
    line.AddCount("--spread", "Share the cases among N starts of the commands of --on", spread_);
  line.AddTexts("--send", "A further file or folder that goes there; repeatable", sent_);
  line.AddParsed("--connect-timeout",
                 "The longest wait for that machine, as in a queue (default: 1h)",
                 limits_.connect_timeout, ParseDuration);
  line.AddParsed("--link-timeout", "After this long a silence, the link is lost (default: 30s)",
                 limits_.link_timeout, ParseDuration);
  line.Add("--remote-cache", "The most bytes of files that stay there (default: 2Gi)",
           [this](const std::string& text) {
             const std::optional<uint64_t> bytes = ParseCount(text);
             if (!bytes)
               throw UsageError(
                   fmt::format("--remote-cache: '{}' is not a size: write 500Mi or 0", text));
             limits_.most_cached_bytes = *bytes;
           });
}

Machines MachineOptions::Named() const {
  constexpr size_t kMostMachines = 256;
  constexpr size_t kLongestLabel = 24;
  if (commands_.empty() && (spread_ || !sent_.empty()))
    throw UsageError("--spread and --send need --on");
  if (count_ == Count::kOne && commands_.size() > 1)
    throw UsageError("this command takes one --on, since its result is of one machine");
  const size_t count = spread_ ? static_cast<size_t>(*spread_) : commands_.size();
  if (count < commands_.size() || count > kMostMachines)
    throw UsageError(fmt::format("--spread needs a count from {} to {}, so that each --on is used",
                                 commands_.size(), kMostMachines));
  for (const std::string& path : sent_) {
    if (!std::filesystem::exists(path)) throw UsageError("--send: there is no " + path);
  }
  Machines machines{.share_cases = spread_.has_value(), .sent = {sent_.begin(), sent_.end()}};
  for (size_t index = 0; index < count; ++index) {
    remote::Route& route = machines.routes.emplace_back(limits_);
    route.command = commands_[index % commands_.size()];
    if (Trim(route.command).empty()) throw UsageError("--on needs a command, such as 'ssh board'");
    if (count > 1) route.name = fmt::format("machine {}", index + 1);
    route.label = route.command.size() <= kLongestLabel ? Printable(route.command) : "there";
    if (count > 1) route.label = route.name;
  }
  return machines;
}

void RequireOneIfNamed(const Machines& machines, const std::optional<std::string>& name) {
  if (name && machines.routes.size() > 1)
    throw UsageError("--machine names one machine, so it takes one --on");
}

}  // namespace clgate
