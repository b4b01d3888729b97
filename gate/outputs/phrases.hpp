#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/model/verdict.hpp"

// The words that every form of a verdict shares. None of it is escaped.
namespace clgate {

// "1.60 ms". Empty for none.
std::string FigureText(const std::optional<double>& figure, const Metric& metric);

// "+12.0%".
// The name of its status, but a count is "larger" or "smaller".
std::string_view StatusWord(const CaseVerdict& row);

std::string ChangeText(double change);
// "+11.0% to +13.0%". Empty for none.
std::string IntervalText(const std::optional<Interval>& interval);

// The case's name, with its metric and device where the verdict has several.
std::string TitleOf(const CaseVerdict& row, const Verdict& verdict);

// One row's cells. A figure that is absent gives an empty cell.
struct Cells {
  std::string name, base, next, change, interval, share;
  std::string reason;  // with its former name, and a threshold other than the verdict's

  std::vector<RedactedText> why;  // its first few entries

  Cells(const CaseVerdict& row, const Verdict& verdict);
};

// "regression: 1 slower, 35 same; geometric mean +0.4%; worst slowdown +12.0%".
std::string Headline(const Verdict& verdict);

// The faults, what the slower cases have in common, the notes and the method.
std::vector<std::string> Remarks(const Verdict& verdict);

// The entries of "accept" for all its cases, each once.
std::vector<std::string> EntriesOf(const Verdict& verdict);

inline constexpr const char* kHowToAcceptAll =
    R"(To accept them all, run `clgate accept` on the file of --json, or add these to "accept" in the config)";

// The worst case that comes with a command to rerun it.
const CaseVerdict* AdvisedCase(const Verdict& verdict);

}  // namespace clgate
