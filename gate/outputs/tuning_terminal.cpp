#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "gate/outputs/phrases.hpp"
#include "gate/outputs/table_text.hpp"
#include "gate/outputs/tuning_outputs.hpp"
#include "gate/tune/axis_effects.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

constexpr size_t kShownOfAStatus = 5;

// "5%", or "4.1 times" from a factor of two on.
std::string EffectText(double change) {
  return change < 0.995 ? fmt::format("{:.0f}%", 100 * change)
                        : fmt::format("{:.1f} times", 1 + change);
}

std::string MapCellText(const std::optional<double>& change) {
  if (!change) return "-";
  if (*change == 0) return "fastest";
  return *change < 0.995 ? '+' + EffectText(*change) : fmt::format("{:.1f}x", 1 + *change);
}

std::string AxisValueText(const std::string& axis, const AxisValue& entry) {
  return (axis == "wg" || axis == "local") && entry.value == "0" ? "auto" : Printable(entry.value);
}

// The first column is aligned left, and the others right.
std::string AlignedRows(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("  {:<{}}", row.front(), widths.front());
    for (size_t i = 1; i < row.size(); ++i) text += fmt::format("{:>{}}", row[i], widths[i] + 3);
    text += '\n';
  }
  return text;
}

std::string AxisEffectsText(const TunedSize& size) {
  std::vector<std::vector<std::string>> rows = {{"axis", "matters", "best", "worst"}};
  for (const AxisEffect& effect : AxisEffectsOf(size)) {
    rows.push_back({Printable(effect.axis), EffectText(effect.Effect()),
                    AxisValueText(effect.axis, effect.Best()),
                    AxisValueText(effect.axis, effect.Worst())});
  }
  if (rows.size() == 1) return "";
  return "\nWhat the worst value of each axis costs, with the other axes at their best for it:\n" +
         AlignedRows(rows);
}

std::string AxisMapText(const TunedSize& size) {
  const std::optional<AxisMap> map = AxisMapOf(size);
  if (!map) return "";
  std::vector<std::vector<std::string>> rows = {
      {Printable(map->rows.axis + " \\ " + map->columns.axis)}};
  for (const AxisValue& column : map->columns.values)
    rows.front().push_back(AxisValueText(map->columns.axis, column));
  for (size_t i = 0; i < map->changes.size(); ++i) {
    auto& row = rows.emplace_back(1, AxisValueText(map->rows.axis, map->rows.values[i]));
    for (const auto& change : map->changes[i]) row.push_back(MapCellText(change));
  }
  return "\nHow far the fastest configuration with each pair of values is behind:\n" +
         AlignedRows(rows);
}

std::string WinnerText(const TunedSize& size) {
  const TunedCase& first = size.cases.front();
  if (first.is_named()) {
    const std::string options = WinningOptions(size);
    std::string text = options.empty() ? first.name : options;
    if (first.rounds == 0) return text + "  # with no rival";
    const size_t ties = size.Best().size() - 1;
    return ties == 0 ? text : text + "  # tied with " + Counted(ties, "other");
  }
  if (first.is_racing()) return "none yet; give a larger --budget";
  return first.placing == Placing::kSkipped ? "none, since none can run"
                                            : "none, since no output is known to be right";
}

// It is never wrapped, so that it can be pasted.
std::string WinnerLine(const TunedSize& size) {
  return "  " + Printable(size.name + ": " + WinnerText(size)) + '\n';
}

std::string BrokenText(const TunedSize& size) {
  if (size.CountBroken() == 0) return "";
  return fmt::format("The figures leave out {}, listed below with the reason.\n",
                     Counted(size.CountBroken(), "broken configuration"));
}

std::string TuningColumns(std::string_view time, std::string_view change,
                          std::string_view interval) {
  return fmt::format("{:>9}{:>9} {:>20}", time, change, interval);
}

// Stands for cases of one status.
std::string FoldedText(std::span<const TunedCase> cases) {
  std::string text = fmt::format("and {} more {}", cases.size(), NameOf(cases.front().placing));
  const std::optional<double> least = cases.front().change, most = cases.back().change;
  if (least && most) text += ", " + IntervalText(Interval{*least, *most}) + " behind";
  return Paragraph(text + "; --json and --html list them all", kStatusWidth);
}

// Every winner and every broken configuration is listed, and the first few of each other status.
std::string ConfigurationsText(const TunedSize& size) {
  size_t width = 4;
  std::map<Placing, std::vector<TunedCase>> by_status;
  for (const TunedCase& tuned : size.cases) {
    width = std::max(width, tuned.name.size());
    by_status[tuned.placing].push_back(tuned);
  }
  width = std::min(width, kTableColumns - kStatusWidth - TuningColumns("", "", "").size());
  std::string text =
      TableLine("status", "case", width, TuningColumns("time", "behind", "interval"));
  for (const auto& [placing, cases] : by_status) {
    const bool is_folded = !cases.front().is_named() && placing != Placing::kBroken &&
                           cases.size() > kShownOfAStatus + 1;
    const std::span all(cases);
    for (const TunedCase& tuned : is_folded ? all.first(kShownOfAStatus) : all) {
      text += TableLine(NameOf(placing), tuned.name, width,
                        TuningColumns(tuned.time_ns ? FormatNanoseconds(*tuned.time_ns) : "",
                                      tuned.interval ? ChangeText(tuned.change.value_or(0)) : "",
                                      IntervalText(tuned.interval)));
      text += Paragraph(tuned.reason, kStatusWidth + 2);
    }
    if (is_folded) text += FoldedText(all.subspan(kShownOfAStatus));
  }
  return text;
}

}  // namespace

std::string TerminalText(const Tuning& tuning) {
  std::string text = Paragraph(tuning.setup, 0);
  std::string winners;
  for (const TunedSize& size : tuning.sizes) {
    winners += WinnerLine(size);
    text += "The best configuration:\n" + WinnerLine(size) + BrokenText(size) +
            AxisEffectsText(size) + AxisMapText(size) + '\n' + ConfigurationsText(size) + '\n';
  }
  if (tuning.sizes.size() > 1) text += "The best configuration for each size:\n" + winners;
  if (tuning.rounds == 0 && tuning.sizes.size() > 1)
    text += Paragraph(
        "Nothing was raced. Cases are rivals only if their inputs and outputs have the same sizes.",
        0);
  return text + Headline(tuning) + '\n';
}

}  // namespace clgate
