#include "gate/verdict/source_change.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/pattern.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

constexpr size_t kMostChangedLines = 8;
constexpr size_t kLongestChangedLine = 160;

struct SourceLine {
  std::string place;
  std::string text;
  bool is_in_kernel;
};

std::vector<SourceLine> CodeLines(const std::string& source, const std::string& kernel) {
  static const Pattern kKernelHead(R"(\b(__)?kernel\b)");
  static const Pattern kRecordedFolder("^programs/[0-9a-f]{16}/");
  const Pattern own_name(R"(\b)" + Pattern::Literal(kernel) + R"(\s*\()");
  std::vector<SourceLine> lines;
  std::string file = "line";
  uint64_t number = 0;
  bool is_in_kernel = false;
  for (const std::string_view raw : Split(source, '\n')) {
    const std::string text(Trim(raw.substr(0, std::min(raw.find("//"), kLongestChangedLine))));
    ++number;
    if (const size_t quote = raw.find('"');
        raw.starts_with("#line ") && quote != std::string_view::npos) {
      number = ParseCount(Trim(raw.substr(6, quote - 6))).value_or(1) - 1;
      file = kRecordedFolder.RemovedFrom(
          std::string(raw.substr(quote + 1, raw.rfind('"') - quote - 1)));
    } else if (!text.empty()) {
      is_in_kernel = own_name.IsFoundIn(text) || (is_in_kernel && !kKernelHead.IsFoundIn(text));
      lines.push_back({fmt::format("{}:{}", file, number), text, is_in_kernel});
    }
  }
  return lines;
}

// Each of `others` accounts for one equal line.
std::vector<SourceLine> LinesOnlyIn(std::vector<SourceLine> lines,
                                    const std::vector<SourceLine>& others) {
  std::multiset<std::string> left;
  for (const SourceLine& line : others) left.insert(line.text);
  std::vector<SourceLine> own;
  for (SourceLine& line : lines) {
    if (left.extract(line.text).empty()) own.push_back(std::move(line));
  }
  return own;
}

}  // namespace

std::vector<std::string> ChangedLines(const std::string& base, const std::string& next,
                                      const std::string& kernel) {
  if (base.empty() || next.empty()) return {};
  const std::vector<SourceLine> before = CodeLines(base, kernel);
  const std::vector<SourceLine> after = CodeLines(next, kernel);
  const std::vector<SourceLine> added = LinesOnlyIn(after, before);
  const std::vector<SourceLine> removed = LinesOnlyIn(before, after);
  std::vector<std::string> sentences;
  for (const bool is_in_kernel : {true, false}) {
    for (const auto& [lines, verb] : {std::pair{&added, "is now"}, {&removed, "was"}}) {
      for (const SourceLine& line : *lines) {
        if (line.is_in_kernel == is_in_kernel)
          sentences.push_back(fmt::format("{} {}: {}", line.place, verb, ValidUtf8(line.text)));
      }
    }
  }
  if (sentences.size() > kMostChangedLines) {
    const size_t rest = sentences.size() - kMostChangedLines;
    sentences.resize(kMostChangedLines);
    sentences.push_back(fmt::format("and {} of source", Counted(rest, "more line")));
  }
  return sentences;
}

}  // namespace clgate
