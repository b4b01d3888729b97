#include "gate/judge/source_change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "clc/reach.hpp"
#include "io/json_text.hpp"
#include "io/pattern.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

constexpr size_t kMostChangedLines = 8;
constexpr size_t kLongestChangedLine = 160;

std::vector<SourceLine> CodeLines(const std::string& source, const std::string& kernel) {
  static const Pattern kRecordedFolder("^programs/[0-9a-f]+/");
  const std::vector<clc::Token> all = clc::Lex(source);
  const std::vector<bool> is_reached = clc::ReachedBy(kernel, all);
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
    // The guard that stands for a header's #pragma once is no line of the user's.
    if (line.back().text.starts_with("CLGATE_ONCE_")) continue;
    const auto has = [&](std::string_view word) { return std::find(first, end, word) != end; };
    is_in_kernel =
        (has(kernel) && has("(")) || (is_in_kernel && !has("kernel") && !has("__kernel"));
    const auto marks = is_reached.begin() + (first - all.begin());
    lines.push_back({fmt::format("{}:{}", file, first->line + shift), clc::Spelling(line),
                     is_in_kernel, std::count(marks, marks + std::ssize(line), true) > 0});
  }
  return lines;
}

// The places of the lines that `others` lacks. Past the lines that both start and end with, each of
// `others` accounts for one equal line.
std::vector<size_t> LinesOnlyIn(const std::vector<SourceLine>& lines,
                                const std::vector<SourceLine>& others) {
  const size_t shorter = std::min(lines.size(), others.size());
  size_t head = 0, tail = 0;
  while (head < shorter && lines[head].text == others[head].text) ++head;
  while (head + tail < shorter &&
         lines[lines.size() - 1 - tail].text == others[others.size() - 1 - tail].text)
    ++tail;
  std::multiset<std::string> left;
  for (size_t i = head; i + tail < others.size(); ++i) left.insert(others[i].text);
  std::vector<size_t> own;
  for (size_t i = head; i + tail < lines.size(); ++i) {
    if (left.extract(lines[i].text).empty()) own.push_back(i);
  }
  return own;
}

}  // namespace

std::vector<std::string> ChangedLines(const BothSides<SourceText>& sides,
                                      const std::string& kernel) {
  if (sides[0].text.empty() || sides[1].text.empty()) return {};
  const BothSides<std::vector<SourceLine>> lines = {CodeLines(sides[0].text, kernel),
                                                    CodeLines(sides[1].text, kernel)};
  const BothSides<std::vector<size_t>> own = {LinesOnlyIn(lines[0], lines[1]),
                                              LinesOnlyIn(lines[1], lines[0])};
  std::vector<std::string> sentences;
  for (const bool is_in_kernel : {true, false}) {
    for (const auto& [side, verb] : {std::pair{1U, "is now"}, {0U, "was"}}) {
      for (const size_t i : own.at(side)) {
        SourceLine line = lines.at(side)[i];
        if (!line.is_reached || line.is_in_kernel != is_in_kernel) continue;
        if (sides.at(side).find_origin && sentences.size() < kMostChangedLines)
          line = sides.at(side).find_origin(lines.at(side), i).value_or(line);
        const std::string sentence = fmt::format(
            "{} {}: {}", line.place, verb, ValidUtf8(line.text.substr(0, kLongestChangedLine)));
        if (sentences.empty() || sentences.back() != sentence) sentences.push_back(sentence);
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
