#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/model/metric.hpp"
#include "io/pattern.hpp"

namespace clgate {

// A number that a program prints, such as its tokens a second.
class PrintedFigure {
 public:
  // `name` may end in ":higher" or ":lower". Throws UsageError.
  PrintedFigure(std::string_view name, const std::string& expression);
  PrintedFigure() = default;
  // From NAME=REGEX.
  static PrintedFigure Parse(std::string_view text);

  const std::string& text() const { return text_; }  // as Parse takes it
  std::string CaseName() const;
  // One for each direction in which it can get worse.
  std::vector<Metric> Metrics() const;

  // From the last line of `output` that matches. NaN where that gives no number.
  std::optional<double> FindIn(std::string_view output) const;

 private:
  std::string text_, name_;
  Pattern pattern_;
  std::optional<Direction> better_;
};

}  // namespace clgate
