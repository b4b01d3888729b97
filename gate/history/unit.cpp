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

// The factor that a word starts with, and the rest of it.
std::pair<double, std::string> WithoutPrefix(const std::string& word) {
  static const std::regex kPrefix("^(kilo|mega|giga|tera|kibi|mebi|gibi|tebi|[kmgt]i?) ?",
                                  std::regex::icase);
  std::smatch found;
  if (!std::regex_search(word, found, kPrefix)) return {1, word};
  const std::string prefix = Lowercase(found[1].str());
  return {
      std::pow(prefix.ends_with('i') ? 1024 : 1000, std::string_view("kmgt").find(prefix[0]) + 1),
      found.suffix()};
}

// The one spelling of a thing that people count, or "".
std::string NounIn(const std::string& word) {
  static const std::map<std::string, std::string> kNouns = {{"b", "B"},
                                                            {"byte", "B"},
                                                            {"bit", "bit"},
                                                            {"flop", "FLOP"},
                                                            {"op", "ops"},
                                                            {"operation", "ops"},
                                                            {"it", "iter"},
                                                            {"iter", "iter"},
                                                            {"iteration", "iter"},
                                                            {"item", "items"},
                                                            {"elem", "elements"},
                                                            {"element", "elements"},
                                                            {"req", "requests"},
                                                            {"request", "requests"},
                                                            {"msg", "messages"},
                                                            {"message", "messages"}};
  const std::string singular =
      Lowercase(word.substr(0, word.size() - (Lowercase(word).ends_with('s') ? 1 : 0)));
  return kNouns.contains(singular) ? kNouns.at(singular) : "";
}

// A size or a count, as "MiB", "kilobytes", "GFLOP" or "M rays".
PlainUnit AmountIn(const std::string& written) {
  if (const std::string noun = NounIn(written); !noun.empty()) return {noun};
  const auto [factor, rest] = WithoutPrefix(written);
  if (const std::string noun = NounIn(rest); !noun.empty()) return {noun, factor};
  // The "t" of "tokens" is no prefix, and a lone "m" is a length.
  const bool stands_apart = rest.empty() || written.ends_with(' ' + rest);
  return stands_apart && !written.starts_with('m') ? PlainUnit{rest, factor} : PlainUnit{written};
}

PlainUnit ParseUnit(const std::string& written) {
  if (written.size() > kLongestUnit && written.find('\t') > kLongestUnit) return {written};
  // Go's further metrics follow the first, each with its figure.
  static const std::regex kFurtherMetrics(R"(\s+[\d.]+\s+\S+/.*)");
  std::string text = std::regex_replace(std::string(Trim(Split(Trim(written), '\t').front())),
                                        kFurtherMetrics, "");
  for (const auto& [shorthand, whole] : {std::pair{" per |\\s*/\\s*", "/"},
                                         {"^([kKMGT]?)(FLOPS|FLOPs|Flops|flops)$", "$1flop/s"},
                                         {"^([kKMGT]?)b(ps|/s|/sec)$", "$1bit/s"},
                                         {"^([kKMGT]?)Bps$", "$1B/s"}})
    text = std::regex_replace(text, std::regex(shorthand), whole);

  const size_t slash = std::min(text.find('/'), text.size());
  const std::string top = text.substr(0, slash);
  const std::string bottom = text.substr(std::min(slash + 1, text.size()));
  const std::string each = NounIn(bottom);
  const bool is_of_iteration = each == "ops" || each == "iter";
  if (const auto time = NanosecondsIn(top))
    return {is_of_iteration || bottom.empty() ? "ns" : "ns/" + bottom, *time};
  const PlainUnit amount = AmountIn(top);
  if (const auto time = NanosecondsIn(bottom))
    return {amount.name + "/s", amount.factor * 1e9 / *time};
  return {amount.name + (is_of_iteration ? "/op" : text.substr(slash)), amount.factor};
}

}  // namespace

PlainUnit PlainUnit::Of(const std::string& written) {
  // A history has the same few, many thousand times.
  static std::map<std::string, PlainUnit> known;
  const auto found = known.find(written);
  return found != known.end() ? found->second : known[written] = ParseUnit(written);
}

}  // namespace clgate
