#include "gate/history/unit.hpp"

#include <cmath>
#include <map>
#include <optional>
#include <regex>

#include "io/text.hpp"

namespace clgate {
namespace {

constexpr size_t kLongestUnit = 100;

std::optional<double> NanosecondsIn(const std::string& written) {
  static const std::regex kSeconds(
      "(p|pico|n|nano|u|\u00b5|\u03bc|micro|m|milli|)(?:s|secs?|seconds?)");
  static const std::map<std::string, double> kFactors = {
      {"p", 1e-3},     {"pico", 1e-3}, {"n", 1},   {"nano", 1},    {"u", 1e3}, {"\u00b5", 1e3},
      {"\u03bc", 1e3}, {"micro", 1e3}, {"m", 1e6}, {"milli", 1e6}, {"", 1e9}};
  const std::string text = Lowercase(written);
  if (std::smatch parts; std::regex_match(text, parts, kSeconds)) return kFactors.at(parts[1]);
  if (std::regex_match(text, std::regex("min(ute)?s?"))) return 60e9;
  if (std::regex_match(text, std::regex("h|hrs?|hours?"))) return 3600e9;
  return std::nullopt;
}

// A size or a count, as "MiB", "kilobytes", "GFLOP" or "M items".
PlainUnit AmountIn(const std::string& written) {
  static const std::regex kAmount(
      "(?:([kmgt])(i?)|(kilo|mega|giga|tera)|(kibi|mebi|gibi|tebi))? ?"
      "(b|bytes?|bits?|flops?|op(?:eration)?s?|it(?:er|eration)?s?|items?|elem(?:ent)?s?|"
      "req(?:uest)?s?|msgs?|messages?|)",
      std::regex::icase);
  static const std::regex kOtherAmount("([kKMGT])()()() (\\S+)");
  std::smatch parts;
  if (!std::regex_match(written, parts, kAmount) && !std::regex_match(written, parts, kOtherAmount))
    return {written};
  const std::string prefix = Lowercase(parts[1].str() + parts[3].str() + parts[4].str());
  const std::string noun = Lowercase(parts[5].str());
  // A lone "m" is a length.
  if (noun.empty() && written == "m") return {written};
  const double base = parts[2].length() + parts[4].length() > 0 ? 1024 : 1000;
  const double factor =
      prefix.empty() ? 1 : std::pow(base, std::string_view("kmgt").find(prefix[0]) + 1);
  for (const auto& [start, name] : {std::pair{"bit", "bit"},
                                    {"b", "B"},
                                    {"flop", "FLOP"},
                                    {"op", "ops"},
                                    {"item", "items"},
                                    {"it", "iter"},
                                    {"elem", "elements"},
                                    {"req", "requests"},
                                    {"m", "messages"}}) {
    if (noun.starts_with(start) && std::regex_match(written, kAmount)) return {name, factor};
  }
  return {parts[5], factor};
}

PlainUnit ParseUnit(const std::string& written) {
  if (written.size() > kLongestUnit && written.find('\t') > kLongestUnit) return {written};
  // Go's further metrics follow the first, each with its figure.
  static const std::regex kFurtherMetrics(R"(\s+[\d.]+\s+\S+/.*)");
  std::string text = std::regex_replace(std::string(Trim(Split(Trim(written), '\t').front())),
                                        kFurtherMetrics, "");
  for (const auto& [shorthand, whole] : {std::pair{" per |\\s*/\\s*", "/"},
                                         {"^([kKMGT]?)(FLOPS|FLOPs|Flops|flops)$", "$1flop/s"},
                                         {"^([kKMGT]?)bps$", "$1bit/s"},
                                         {"^([kKMGT]?)Bps$", "$1B/s"}})
    text = std::regex_replace(text, std::regex(shorthand), whole);

  const size_t slash = std::min(text.find('/'), text.size());
  const std::string top = text.substr(0, slash);
  const std::string bottom = text.substr(std::min(slash + 1, text.size()));
  const std::string each = AmountIn(bottom).name;
  if (const auto time = NanosecondsIn(top)) {
    const bool is_of_iteration = each.empty() || each == "ops" || each == "iter";
    return {is_of_iteration ? "ns" : "ns/" + bottom, *time};
  }
  const PlainUnit amount = AmountIn(top);
  if (const auto time = NanosecondsIn(bottom))
    return {amount.name + "/s", amount.factor * 1e9 / *time};
  return {amount.name + text.substr(slash), amount.factor};
}

}  // namespace

PlainUnit PlainUnit::Of(const std::string& written) {
  // A history has the same few, many thousand times.
  static std::map<std::string, PlainUnit> known;
  const auto found = known.find(written);
  return found != known.end() ? found->second : known[written] = ParseUnit(written);
}

}  // namespace clgate
