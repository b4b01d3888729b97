#pragma once

#include <filesystem>
#include <string>

#include "gate/model/verdict.hpp"
#include "gate/results/results.hpp"
#include "io/json_text.hpp"

// The forms of a verdict. Each takes the cases in the order given.
namespace clgate {

std::string TerminalText(const Verdict& verdict, bool color);
std::string MarkdownText(const Verdict& verdict);
// In place of a verdict that the error has prevented.
std::string MarkdownText(const std::exception& error);
std::string JsonText(const Verdict& verdict);
Json TimelinesJson(const Verdict& verdict);  // the part of that which the report draws

// An undecided case is an error, or a skip where it only warns.
std::string JunitText(const Verdict& verdict, bool undecided_passes);

// Reads what JsonText wrote. Throws UsageError.
Verdict ReadVerdict(const std::filesystem::path& path);

// One line for each case of a measurement: its figure and spread, or why it has none.
std::string SummaryText(const Results& results);

}  // namespace clgate
