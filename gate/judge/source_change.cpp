#include "gate/judge/source_change.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "clc/lexer.hpp"
#include "io/json_text.hpp"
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
  static const Pattern kRecordedFolder("^programs/[0-9a-f]+/");
  const std::vector<clc::Token> all = clc::Lex(source);
  std::vector<SourceLine> lines;
  std::string file = "line";
  uint64_t shift = 0;  // from a line of the source to the number that a #line gives it
  bool is_in_kernel = false;
  for (auto first = all.begin(), end = first; first != all.end(); first = end) {
    end = std::find_if(first, all.end(),
                       [&](const clc::Token& token) { return token.line != first->line; });
    const clc::Tokens line(first, end);
    if (line.size() == 4 && line[0] == "#" && line[1] == "line") {
      shift = ParseCount(line[2].text).value_or(1) - first->line - 1;
      file = kRecordedFolder.RemovedFrom(line[3].text.substr(1, line[3].text.size() - 2));
      continue;
    }
    const auto has = [&](std::string_view word) { return std::find(first, end, word) != end; };
    is_in_kernel =
        (has(kernel) && has("(")) || (is_in_kernel && !has("kernel") && !has("__kernel"));
    lines.push_back({fmt::format("{}:{}", file, first->line + shift),
                     clc::Spelling(line).substr(0, kLongestChangedLine), is_in_kernel});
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
