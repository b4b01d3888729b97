#include <fmt/format.h>

#include "gate/outputs/outputs.hpp"
#include "gate/outputs/phrases.hpp"
#include "io/error.hpp"
#include "io/json_text.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

// A comment on GitHub holds 65,536 characters, and there are two tables.
constexpr size_t kLongestTable = 28000;
constexpr size_t kLongestEntries = 4000;  // of entries
constexpr size_t kLongestReason = 500;
constexpr double kNotableShare = 0.05;  // of a recorded program's time

// Inside backticks nothing is markup, a link, a mention or an emoji.
std::string Code(std::string_view text, bool in_table = false) {
  if (text.empty()) return "";
  const std::string code = in_table ? Replaced(Printable(text), "|", "\\|") : Printable(text);
  std::string fence = "`";
  while (code.find(fence) != std::string::npos) fence += '`';
  const std::string_view padding = fence.size() > 1 ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", fence, padding, code);
}

std::string Prose(std::string_view text) {
  std::string prose;
  for (const char letter : Printable(text)) {
    if (letter == '<' || letter == '>' || letter == '&') {
      prose += fmt::format("&#{};", int{letter});
      continue;
    }
    if (std::string_view("\\`*_[]#~|$!").find(letter) != std::string_view::npos) prose += '\\';
    prose += letter;
    if (letter == '@') prose += "&#8203;";  // a space without width, so that nobody is mentioned
  }
  return prose;
}

std::string Shortened(const std::string& reason) {
  return reason.size() <= kLongestReason ? reason
                                         : ValidUtf8(reason.substr(0, kLongestReason)) + "...";
}

std::string Table(const std::vector<const CaseVerdict*>& rows, const Verdict& verdict) {
  std::string table =
      "| Status | Case | Base | New | Change | Interval | Reason "
      "|\n|:--|:--|--:|--:|--:|--:|:--|\n";
  for (size_t i = 0; i < rows.size(); ++i) {
    if (table.size() > kLongestTable) {
      return fmt::format("{}\nAnd {} more, which the JSON verdict lists.\n", table,
                         rows.size() - i);
    }
    const Cells cells(*rows[i], verdict);
    std::string reason = Code(Shortened(cells.reason), true);
    for (const RedactedText& cause : cells.why)
      reason += (reason.empty() ? "" : "<br>") + Code(Shortened(cause.published), true);
    const std::string_view weight = rows[i]->passes() ? "" : "**";
    table += fmt::format("| {0}{1}{0} | {2} | {3} | {4} | {5} | {6} | {7} |\n", weight,
                         StatusWord(*rows[i]),
                         Code(cells.name, true) + (cells.share.empty() ? "" : " " + cells.share),
                         cells.base, cells.next, cells.change, cells.interval, reason);
  }
  return table;
}

}  // namespace

std::string MarkdownText(const std::exception& error) {
  std::string text = "### clgate gave no verdict\n\n";
  // Indented lines are plain text.
  const std::string message = ValidUtf8(std::string(error.what()).substr(0, kLongestTable));
  for (const std::string_view line : Split(message, '\n')) text += "    " + Printable(line) + '\n';
  return DetailOf(error).empty() ? text : text + "\nThe terminal or the job's log says more.\n";
}

std::string MarkdownText(const Verdict& verdict) {
  std::vector<const CaseVerdict*> notable, quiet;
  for (const CaseVerdict& row : verdict->cases) {
    const bool is_quiet = row.status == Status::kSame || row.status == Status::kSkipped;
    const bool is_large = verdict->IsTotal(row) || row.share >= kNotableShare;
    (is_quiet && !is_large ? quiet : notable).push_back(&row);
  }
  std::string text = fmt::format("### clgate {}\n\n", Headline(verdict));
  if (const std::string setup = verdict->next.Description(); !setup.empty())
    text += Code(setup) + "\n\n";
  if (!notable.empty()) text += Table(notable, verdict) + '\n';
  for (const std::string& remark : Remarks(verdict)) text += "- " + Prose(remark) + '\n';
  if (const CaseVerdict* row = AdvisedCase(verdict)) {
    text += "- To rerun the worst case: " + Code(row->comments.rerun.published) + '\n';
    if (!row->comments.accept.empty())
      text += "- To accept it: " + Code(row->comments.accept.published) + '\n';
  }
  if (const std::vector<std::string> entries = EntriesOf(verdict); entries.size() > 1) {
    // Indented lines are plain text.
    std::string list;
    for (const std::string& entry : entries)
      list += (list.empty() ? "    " : ",\n    ") + Printable(entry);
    text += fmt::format(
        "\n{}{}\n", kHowToAcceptAll,
        list.size() <= kLongestEntries ? ":\n\n" + list : ". That file has them, as `entry`.");
  }
  if (!quiet.empty()) {
    text += fmt::format("\n<details><summary>{} same or skipped</summary>\n\n{}\n</details>\n",
                        quiet.size(), Table(quiet, verdict));
  }
  return text;
}

}  // namespace clgate
