#include "gate/outputs/tuning_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gate/outputs/json_figures.hpp"
#include "gate/tune/axis_effects.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "store/upgrade.hpp"

namespace clgate {
namespace {

Json TunedCaseJson(const TunedCase& tuned) {
  return {{"name", tuned.name},
          {"status", NameOf(tuned.placing)},
          {"time_ns", OrNull(tuned.time_ns)},
          {"change", OrNull(tuned.change)},
          {"interval", OrNull(tuned.interval)},
          {"rounds", tuned.rounds},
          {"reason", tuned.reason}};
}

Json AxesJson(const TunedSize& size) {
  Json axes = Json::array();
  for (const AxisEffect& effect : AxisEffectsOf(size)) {
    Json values = Json::array();
    for (const auto& [value, change] : effect.values)
      values.push_back({{"value", value}, {"change", change}});
    axes.push_back({{"name", effect.axis}, {"effect", effect.Effect()}, {"values", values}});
  }
  return axes;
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

std::string WinningOptions(const TunedSize& size) {
  std::vector<std::string> words;
  for (const auto& [axis, value] : WinningSettings(size))
    words.insert(words.end(), {"--axis", fmt::format("{}={}", axis, value)});
  return ShellLine(words);
}

std::string Headline(const Tuning& tuning) {
  const auto won = std::ranges::count_if(
      tuning.sizes, [](const TunedSize& size) { return !size.Best().empty(); });
  size_t broken = 0;
  for (const TunedSize& size : tuning.sizes) broken += size.CountBroken();
  return fmt::format("{} of {} with a winner{}, after {} in {:.0f} s; ties are within {:g}%", won,
                     Counted(tuning.sizes.size(), "size"),
                     broken > 0 ? ", and " + Counted(broken, "broken configuration") : "",
                     Counted(tuning.rounds, "round"), tuning.seconds, 100 * tuning.threshold);
}

Json ToJson(const Tuning& tuning) {
  Json json = {{"schema", kStoredSchema},       {"setup", tuning.setup},
               {"threshold", tuning.threshold}, {"rounds", tuning.rounds},
               {"seconds", tuning.seconds},     {"sizes", Json::array()}};
  for (const TunedSize& size : tuning.sizes) {
    Json cases = Json::array();
    for (const TunedCase& tuned : size.cases) cases.push_back(TunedCaseJson(tuned));
    json["sizes"].push_back({{"name", size.name},
                             {"best", size.Best()},
                             {"options", WinningOptions(size)},
                             {"axes", AxesJson(size)},
                             {"cases", cases}});
  }
  return json;
}

Tuning ReadTuning(const std::filesystem::path& path) {
  Tuning tuning;
  ReadStored(StoredFile::kTuning, path, [&](const Json& json) { tuning = TuningIn(json); });
  return tuning;
}

}  // namespace clgate
