#include "gate/timing/call_sites.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/suites/child.hpp"
#include "gate/suites/elf_file.hpp"
#include "gate/suites/libraries.hpp"
#include "io/text.hpp"

namespace clgate {

namespace {

// A return address: its program or library, and its offset there.
using Frame = std::pair<std::string, uint64_t>;

std::vector<Frame> FramesOf(const std::string& stack) {
  std::vector<Frame> frames;
  for (const std::string_view line : Split(stack, '\n')) {
    const size_t blank = line.find(' ');
    if (blank != std::string_view::npos)
      frames.emplace_back(line.substr(blank + 1), ParseCount(line.substr(0, blank)).value_or(0));
  }
  return frames;
}

// addr2line answers with each address, and then two lines for each of its functions.
void LookUp(const std::string& binary, const std::set<uint64_t>& offsets,
            std::map<Frame, std::vector<Caller>>& callers) {
  constexpr Seconds kPatience{20};
  std::vector<std::string> words = {"addr2line",  "--addresses", "--functions",
                                    "--demangle", "--inlines",   "--exe=" + binary};
  for (const uint64_t offset : offsets) words.push_back(fmt::format("{:#x}", offset));
  Child tool({words}, Child::Role::kCaptured);
  if (const std::optional<Ending> ending = tool.WaitFor(kPatience); !ending || !ending->succeeded())
    return;
  const std::string answer = tool.output().Rest();
  const std::vector<std::string_view> lines = Split(answer, '\n');
  // In a stripped file, addr2line names the nearest exported function, however far away that is.
  const bool has_names = !IsStripped(binary);
  uint64_t offset = 0;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    if (lines[i].starts_with("0x")) {
      offset = std::stoull(std::string(lines[i]), nullptr, 16);
      continue;
    }
    const std::string_view function = lines[i].substr(0, lines[i].find_first_of("(?"));
    const std::string_view place = lines[++i];
    const size_t colon = place.rfind(':');
    const std::string_view line = Split(place.substr(colon + 1), ' ').front();
    const bool is_known = ParseCount(line).value_or(0) > 0;
    callers[{binary, offset}].push_back({binary, is_known || has_names ? std::string(function) : "",
                                         is_known ? std::string(place.substr(0, colon)) : "",
                                         std::string(line)});
  }
}

// Only the names, since a verdict may be published.
std::string NameOfFile(const std::string& path) { return std::filesystem::path(path).filename(); }

bool IsInHeader(const Caller& caller) {
  return std::filesystem::path(caller.file).extension().string().starts_with(".h");
}

}  // namespace

CallSite SiteOf(const std::vector<Caller>& callers) {
  if (callers.empty()) return {"the program", ""};
  std::vector<Caller> own;
  std::ranges::copy_if(callers, std::back_inserter(own), [](const Caller& caller) {
    return !caller.file.empty() && caller.file.find("/usr/include/") == std::string::npos &&
           !caller.function.starts_with("cl::");
  });
  const std::string binary = NameOfFile(callers[0].binary);
  if (own.empty()) {
    const std::string& function = callers[0].function;
    return {function.empty() ? binary : fmt::format("{}() in {}", function, binary), function};
  }
  const auto place = [](const Caller& caller) {
    return fmt::format("{}:{}", NameOfFile(caller.file), caller.line);
  };
  CallSite site{place(own[0]), own[0].function, std::stoll(own[0].line)};
  if (own[0].binary != callers[0].binary) {
    site.text += fmt::format(" (through {})", binary);
  } else if (own.size() > 1) {
    auto from = std::find_if_not(own.begin() + 1, own.end(), IsInHeader);
    if (from == own.end()) from = own.begin() + 1;
    site.text += fmt::format(" (from {})", place(*from));
    site.key += ' ' + from->function;
    site.line += std::stoll(from->line);
  }
  return site;
}

std::map<std::string, CallSite> FindCallSites(const std::set<std::string>& stacks) {
  std::map<std::string, std::set<uint64_t>> offsets;
  for (const std::string& stack : stacks) {
    for (const auto& [binary, offset] : FramesOf(stack)) offsets[binary].insert(offset);
  }
  std::map<Frame, std::vector<Caller>> known;
  for (const auto& [binary, own] : offsets) {
    if (!IsSystemFile(binary)) LookUp(binary, own, known);
  }
  std::map<std::string, CallSite> sites;
  for (const std::string& stack : stacks) {
    std::vector<Caller> callers;
    for (const Frame& frame : FramesOf(stack))
      std::ranges::copy(known.try_emplace(frame, std::vector{Caller{frame.first}}).first->second,
                        std::back_inserter(callers));
    sites[stack] = SiteOf(callers);
  }
  return sites;
}

}  // namespace clgate
