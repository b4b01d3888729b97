#include "gate/outputs/tuning_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gate/outputs/json_figures.hpp"
#include "gate/outputs/phrases.hpp"
#include "gate/outputs/table_text.hpp"
#include "io/error.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"
#include "store/upgrade.hpp"

namespace clgate {
namespace {

std::string TuningColumns(std::string_view time, std::string_view change,
                          std::string_view interval) {
  return fmt::format("{:>9}{:>9} {:>20}", time, change, interval);
}

std::string SizeText(const TunedSize& size) {
  size_t width = 4;
  for (const TunedCase& tuned : size.cases) width = std::max(width, tuned.name.size());
  width = std::min(width, kTableColumns - kStatusWidth - TuningColumns("", "", "").size());
  std::string text =
      TableLine("status", "case", width, TuningColumns("time", "behind", "interval"));
  for (const TunedCase& tuned : size.cases) {
    text += TableLine(NameOf(tuned.placing), tuned.name, width,
                      TuningColumns(tuned.time_ns ? FormatNanoseconds(*tuned.time_ns) : "",
                                    tuned.interval ? ChangeText(tuned.change.value_or(0)) : "",
                                    IntervalText(tuned.interval)));
    text += Paragraph(tuned.reason, kStatusWidth + 2);
  }
  return text;
}

std::string WinnersText(const TunedSize& size) {
  const std::vector<std::string> best = size.Best();
  if (best.size() > 1) {
    return fmt::format("{}, tied with {}", best.front(), FirstFew({best.begin() + 1, best.end()}));
  }
  if (!best.empty())
    return best.front() + (size.cases.front().rounds == 0 ? ", with no rival" : "");
  const TunedCase& first = size.cases.front();
  if (first.is_racing()) return "none yet; give a larger --budget";
  return first.placing == Placing::kSkipped ? "none, since none can run"
                                            : "none, since no output is known to be right";
}

Json TunedCaseJson(const TunedCase& tuned) {
  return {{"name", tuned.name},
          {"status", NameOf(tuned.placing)},
          {"time_ns", OrNull(tuned.time_ns)},
          {"change", OrNull(tuned.change)},
          {"interval", OrNull(tuned.interval)},
          {"rounds", tuned.rounds},
          {"reason", tuned.reason}};
}

TunedCase TunedCaseIn(const Json& json) {
  const std::optional<Placing> placing = PlacingNamed(json.at("status").get<std::string>());
  if (!placing) throw UsageError("unknown status " + JsonLine(json["status"]));
  return {json.at("name"),
          *placing,
          json.at("reason"),
          FigureIn(json.at("time_ns")),
          FigureIn(json.at("change")),
          IntervalIn(json.at("interval")),
          json.at("rounds")};
}

Tuning TuningIn(const Json& json) {
  Tuning tuning{json.at("setup"), json.at("threshold"), json.at("rounds"), json.at("seconds")};
  for (const Json& entry : json.at("sizes")) {
    TunedSize& size = tuning.sizes.emplace_back(TunedSize{entry.at("name"), {}});
    for (const Json& tuned : entry.at("cases")) size.cases.push_back(TunedCaseIn(tuned));
  }
  return tuning;
}

}  // namespace

std::string TerminalText(const Tuning& tuning) {
  std::string text = Paragraph(tuning.setup, 0);
  for (const TunedSize& size : tuning.sizes) text += SizeText(size) + '\n';
  text += "The best configuration for each size:\n";
  for (const TunedSize& size : tuning.sizes)
    text += Paragraph(size.name + ": " + WinnersText(size), 2);
  if (tuning.rounds == 0 && tuning.sizes.size() > 1)
    text += Paragraph(
        "Nothing was raced. Cases are rivals only if their inputs and outputs have the same sizes.",
        0);
  return text + Headline(tuning) + '\n';
}

std::string Headline(const Tuning& tuning) {
  const auto won = std::ranges::count_if(
      tuning.sizes, [](const TunedSize& size) { return !size.Best().empty(); });
  return fmt::format("{} of {} with a winner, after {} in {:.0f} s; ties are within {:g}%", won,
                     Counted(tuning.sizes.size(), "size"), Counted(tuning.rounds, "round"),
                     tuning.seconds, 100 * tuning.threshold);
}

Json ToJson(const Tuning& tuning) {
  Json json = {{"schema", kStoredSchema},       {"setup", tuning.setup},
               {"threshold", tuning.threshold}, {"rounds", tuning.rounds},
               {"seconds", tuning.seconds},     {"sizes", Json::array()}};
  for (const TunedSize& size : tuning.sizes) {
    Json cases = Json::array();
    for (const TunedCase& tuned : size.cases) cases.push_back(TunedCaseJson(tuned));
    json["sizes"].push_back({{"name", size.name}, {"best", size.Best()}, {"cases", cases}});
  }
  return json;
}

Tuning ReadTuning(const std::filesystem::path& path) {
  Tuning tuning;
  ReadStored(StoredFile::kTuning, path, [&](const Json& json) { tuning = TuningIn(json); });
  return tuning;
}

}  // namespace clgate
