#include "gate/live/source_finder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/git/repository.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLargestFile = uintmax_t{2} << 20U;
constexpr size_t kMostNeighbours = 64;
// A shorter piece of code could stand anywhere by chance.
constexpr size_t kLeastTellingLength = 12;

// A line without what a string literal or a layout adds to it, and without a closing comment.
std::string CodeIn(std::string_view line) {
  line = line.substr(0, line.find("//"));
  std::string code;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\\' && line.substr(i + 1).find_first_of("nt") == 0) {
      ++i;
    } else if (std::string_view(" \t\r\"'\\").find(line[i]) == std::string_view::npos) {
      code += line[i];
    }
  }
  return code;
}

}  // namespace

const std::vector<SourceFinder::File>& SourceFinder::files() {
  if (files_) return *files_;
  folder_ = fs::canonical(AskGit(folder_, {"rev-parse", "--show-toplevel"}).value_or(folder_));
  std::set<fs::path> paths = read_;
  const std::string tracked =
      AskGit(folder_, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"})
          .value_or("");
  for (const std::string_view name : Split(tracked, '\0')) paths.insert(folder_ / name);
  files_.emplace();
  for (const fs::path& path : paths) {
    std::error_code no_file;
    if (fs::file_size(path, no_file) > kLargestFile || !IsInside(fs::canonical(path), folder_))
      continue;
    const std::string text = ReadFile(path);
    if (text.find('\0') != std::string::npos) continue;
    File& file = files_->emplace_back(File{path});
    for (const std::string_view line : Split(text, '\n'))
      file.line_ends.push_back((file.code += CodeIn(line)).size());
  }
  return *files_;
}

std::optional<SourceLine> SourceFinder::Find(const std::vector<SourceLine>& lines, size_t index) {
  using Place = std::pair<const File*, size_t>;
  std::string before, from = CodeIn(lines[index].text);  // the code around the line's start
  std::vector<Place> places;
  for (const File& file : files()) {
    for (size_t at = 0; !from.empty() && (at = file.code.find(from, at)) != std::string::npos; ++at)
      places.emplace_back(&file, at);
  }
  // Keeps the places that have these surroundings, unless none has.
  const auto narrow = [&](const std::string& new_before, const std::string& new_from) {
    std::vector<Place> left;
    std::ranges::copy_if(places, std::back_inserter(left), [&](const Place& place) {
      const std::string_view code = place.first->code;
      return code.substr(0, place.second).ends_with(new_before) &&
             code.substr(place.second).starts_with(new_from);
    });
    if (!left.empty()) std::tie(places, before, from) = std::tuple{left, new_before, new_from};
    return !left.empty();
  };
  const auto is_settled = [&] {
    return places.size() == 1 && before.size() + from.size() >= kLeastTellingLength;
  };
  bool may_go_up = true, may_go_down = true;
  for (size_t n = 1; n <= kMostNeighbours && !is_settled(); ++n) {
    may_go_up = may_go_up && n <= index && narrow(CodeIn(lines[index - n].text) + before, from);
    may_go_down = may_go_down && index + n < lines.size() &&
                  narrow(before, from + CodeIn(lines[index + n].text));
  }
  if (!is_settled()) return std::nullopt;

  const auto& [file, at] = places[0];
  const auto line =
      static_cast<size_t>(std::ranges::upper_bound(file->line_ends, at) - file->line_ends.begin());
  const std::string text = ReadFile(file->path);
  return SourceLine{fmt::format("{}:{}", file->path.lexically_relative(folder_).string(), line + 1),
                    std::string(Trim(Split(text, '\n').at(line)))};
}

}  // namespace clgate
