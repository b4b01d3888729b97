#include <fmt/format.h>

#include <algorithm>

#include "gate/outputs/outputs.hpp"
#include "gate/outputs/phrases.hpp"
#include "gate/outputs/table_text.hpp"
#include "io/ranking.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

constexpr size_t kFiguresWidth = 46;
constexpr size_t kShareWidth = 7;

std::string Columns(std::string_view base, std::string_view next, std::string_view change,
                    std::string_view interval) {
  return fmt::format("{:>9}{:>9}{:>9} {:>18}", base, next, change, interval);
}

std::string Painted(const std::string& lines, ExitCode code, bool color) {
  if (!color || code == ExitCode::kPass) return lines;
  return fmt::format("\x1b[{}m{}\x1b[0m", code == ExitCode::kUndecided ? 33 : 31, lines);
}

}  // namespace

std::string TerminalText(const Verdict& verdict, bool color) {
  size_t width = 0;
  for (const CaseVerdict& row : verdict->cases)
    width = std::max(width, TitleOf(row, verdict).size());
  const size_t share_width = verdict->next.coverage ? kShareWidth : 0;
  width = std::clamp<size_t>(width, 4, kTableColumns - kStatusWidth - kFiguresWidth - share_width);
  const auto share = [&](std::string_view cell) {
    return fmt::format("{:>{}.{}}", cell, share_width, share_width);
  };

  std::string text = Paragraph(verdict->next.Description(), 0);
  // A remark counts these, of which there may be thousands.
  const auto is_left_out = [](const CaseVerdict& row) {
    return !row.metric.is_of_program() && row.is_identical && !row.next &&
           row.status == Status::kSame;
  };
  if (!std::ranges::all_of(verdict->cases, is_left_out)) {
    text += TableLine("status", "case", width,
                      share("share") + Columns("base", "new", "change", "interval"));
  }
  for (const CaseVerdict& row : verdict->cases) {
    if (is_left_out(row)) continue;
    const Cells cells(row, verdict);
    text += Painted(TableLine(StatusWord(row), cells.name, width,
                              share(cells.share) +
                                  Columns(cells.base, cells.next, cells.change, cells.interval)),
                    CountsAs(row.status), color);
    text += Paragraph(cells.reason + row.problem.value_or(Problem()).log.ForTerminal(),
                      kStatusWidth + 2);
    for (const RedactedText& cause : cells.why)
      text += Paragraph("- " + cause.ForTerminal(), kStatusWidth + 2);
  }
  text += '\n';
  for (const std::string& remark : Remarks(verdict)) text += Paragraph(remark, 0);
  text += Paragraph(ChangeOfSettings(verdict->base, verdict->next).ForTerminal(), 0);
  if (const CaseVerdict* row = AdvisedCase(verdict)) {
    text += "To rerun the worst case:\n  " + Printable(row->comments.rerun.ForTerminal()) + '\n';
    if (!row->comments.accept.empty())
      text += "To accept it:\n  " + Printable(row->comments.accept.ForTerminal()) + '\n';
    if (const std::vector<std::string> entries = EntriesOf(verdict); entries.size() > 1) {
      text += fmt::format("{}:\n", kHowToAcceptAll);
      for (const std::string& entry : entries)
        text += "  " + Printable(entry) + (&entry == &entries.back() ? "\n" : ",\n");
    }
  }
  return std::move(text) + Painted(Headline(verdict), verdict->Code(), color) + '\n';
}

std::string SummaryText(const Results& results) {
  const auto figures = [](std::string_view median, std::string_view low, std::string_view high) {
    return fmt::format("{:>10}{:>10}{:>10}", median, low, high);
  };
  size_t width = 4;
  for (const CaseResult& result : results.cases()) width = std::max(width, result.name.size());
  width = std::min(width, kTableColumns - kStatusWidth - figures("", "", "").size());

  std::string text = TableLine("status", "case", width, figures("median", "fastest", "slowest"));
  std::vector<RankedCase> ranked;
  for (const CaseResult& result : results.cases()) {
    if (result.outcome != Outcome::kMeasured) {
      text += TableLine(result.outcome == Outcome::kFailed ? "broken" : "skipped", result.name,
                        width, "");
      text += Paragraph(result.message, kStatusWidth + 2);
      continue;
    }
    const Metric metric = Metric::DefaultOf(result.metrics);
    std::string cells;
    if (const std::optional<double> median = result.Figure(metric.name)) {
      const auto [low, high] = std::ranges::minmax(result.Typicals(metric.name));
      cells =
          figures(FigureText(median, metric), FigureText(low, metric), FigureText(high, metric));
      if (!results.setup().coverage)
        ranked.emplace_back(result.name, SizeKey(result.name, result.fingerprint), *median,
                            result.output_hash);
    }
    text += TableLine(result.checked ? "checked" : "unchecked", result.name, width, cells);
    if (!result.warning.empty()) text += Paragraph("warning: " + result.warning, kStatusWidth + 2);
  }
  return text + RankingText(ranked);
}

}  // namespace clgate
