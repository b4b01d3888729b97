#include "protocol/problem.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "io/quantity.hpp"

namespace clgate {

std::string MismatchText(const std::string& first, const std::string& worst, size_t bad,
                         size_t all) {
  std::string text =
      fmt::format("{}. {} of {} values {} wrong", first, bad, all, bad == 1 ? "is" : "are");
  if (worst != first) text += "; the worst: " + worst;
  return text + '.';
}

std::string ToleranceText(double needed) {
  const double last_digit = std::pow(10, std::floor(std::log10(needed)) - 1);
  return fmt::format("{:.2g}", (std::floor(needed / last_digit * (1 + 1e-9)) + 1) * last_digit);
}

double RoundingToleranceOf(const Problem& problem) {
  // A plain sum of a hundred thousand floats can be this far from an exact one.
  constexpr double kMostRounding = 5e-3;
  const double tolerance = ParseWithUnit(problem.passing_relative, "").value_or(0);
  return tolerance <= kMostRounding ? tolerance : 0;
}

std::string AdviceOnOutput(const Problem& problem, Audience audience) {
  std::string advice = problem.is_unwritten ? " It is still poison." : "";
  if (!problem.passing_type.empty())
    return fmt::format(" Nothing tells the type of {}. If it is {}, that is only rounding.",
                       problem.untyped_buffer, problem.passing_type);
  if (audience == Audience::kUserOfRecording) {
    return advice + (RoundingToleranceOf(problem) == 0
                         ? ""
                         : fmt::format(" That looks like rounding, though a constant that is "
                                       "slightly off would too. If the edit is only meant to round "
                                       "otherwise, --tolerance {} would pass.",
                                       problem.passing_relative));
  }
  if (problem.is_unwritten) advice += " If no step is meant to write it, give the buffer a fill.";
  for (const auto& [key, tolerance] :
       {std::pair{"rel", problem.passing_relative}, {"abs", problem.passing_absolute}}) {
    if (!tolerance.empty())
      advice += fmt::format(R"( A "tolerance" of {{"{}": {}}} would pass.)", key, tolerance);
  }
  if (problem.is_against_base) advice += " The expected values are the base's.";
  if (problem.has_implied_check)
    advice +=
        R"( The file has no "check", so every buffer that the steps write is compared. A check can name the true outputs, and give a tolerance.)";
  return advice;
}

std::string Worded(const Problem& problem, Audience audience) {
  if (problem.is_wrong_result())
    return "wrong result: " + problem.detail + AdviceOnOutput(problem, audience);
  return (problem.kind == Problem::Kind::kCrash ? "the suite " : "") + problem.detail;
}

std::string Worded(NotCompared cause) {
  constexpr std::array kWords = {"there is no base to check its output against",
                                 "its output is not the base's to the last bit, and only a live "
                                 "gate can tell how far off it is",
                                 "its output is not the base's to the last bit, and it has no "
                                 "check that says how far off it may be",
                                 "it runs now, but nothing has checked its output",
                                 "it is not the code that was saved, or is built in another way. "
                                 "Save the baseline again, with --build",
                                 "a figure is compared only where both sides print it"};
  return kWords.at(static_cast<size_t>(cause));
}

}  // namespace clgate
