#include "gate/model/printed_figure.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "io/error.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {

namespace {

// Nothing where the words suggest neither direction, or both.
std::optional<Direction> DirectionSuggestedBy(std::string_view words) {
  static const Pattern kRate(
      "per.?sec|a second|/s(ec)?($|[^a-z])|[ft]ps|speed|throughput|bandwidth|flops|lups");
  static const Pattern kTime(R"(time|latency|duration|elapsed|(^|[^a-z\\])[mun]s($|[^a-z]))");
  const std::string text = Lowercase(words.substr(0, kLongestName));
  if (kRate.IsFoundIn(text) == kTime.IsFoundIn(text)) return std::nullopt;
  return kRate.IsFoundIn(text) ? Direction::kHigher : Direction::kLower;
}

// Colours, and the other codes for a terminal.
std::string WithoutEscapes(std::string_view line) {
  static const Pattern kEscape("\x1b\\[[0-9;?]*[A-Za-z]");
  return line.find('\x1b') == std::string_view::npos ? std::string(line)
                                                     : kEscape.RemovedFrom(std::string(line));
}

double NumberIn(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = NAN;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? number : NAN;
}

}  // namespace

PrintedFigure::PrintedFigure(std::string_view name, const std::string& expression)
    : text_(fmt::format("{}={}", name, expression)),
      name_(name.substr(0, name.find(':'))),
      pattern_(expression) {
  const std::string_view direction = name.substr(name_.size());
  if (name_.empty() || name_.find('/') != std::string::npos || expression.empty() ||
      !(direction.empty() || direction == ":higher" || direction == ":lower")) {
    throw UsageError(fmt::format(
        "the figure '{}' needs a name without '/', which may end in :higher or :lower, and a regex",
        Printable(name)));
  }
  if (!direction.empty()) {
    better_ = direction == ":higher" ? Direction::kHigher : Direction::kLower;
  } else {
    better_ = DirectionSuggestedBy(name_ + ' ' + expression);
  }
}

PrintedFigure PrintedFigure::Parse(std::string_view text) {
  const size_t equals = std::min(text.find('='), text.size());
  return {text.substr(0, equals), std::string(text.substr(std::min(equals + 1, text.size())))};
}

std::string PrintedFigure::CaseName() const { return std::string(kFigurePrefix) + name_; }

std::vector<Metric> PrintedFigure::Metrics() const {
  std::vector<Metric> metrics;
  if (better_ != Direction::kHigher) metrics.push_back(Metric::Named(counters::kPrintedLower));
  if (better_ != Direction::kLower) metrics.push_back(Metric::Named(counters::kPrintedHigher));
  return metrics;
}

std::optional<double> PrintedFigure::FindIn(std::string_view output) const {
  while (!output.empty()) {
    // A progress line starts anew after a carriage return.
    const size_t start = output.find_last_of("\r\n") + 1;
    const std::string line = WithoutEscapes(output.substr(start, kLongestName));
    if (const std::optional<std::string> text = pattern_.CapturedIn(line))
      return NumberIn(Trim(*text));
    output = output.substr(0, std::max<size_t>(start, 1) - 1);
  }
  return std::nullopt;
}

}  // namespace clgate
