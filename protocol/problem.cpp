#include "protocol/problem.hpp"

#include <fmt/core.h>

#include <array>

namespace clgate {
std::string AdviceOnOutput(const Problem& problem, Audience audience) {
  std::string advice = problem.is_unwritten ? " It is still poison." : "";
  if (audience == Audience::kUserOfRecording) {
    const std::string& tolerance = problem.passing_relative;
    return advice +
           (tolerance.empty() ? "" : fmt::format(" --tolerance {} would pass.", tolerance));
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
                                 "Save the baseline again, with --build"};
  return kWords.at(static_cast<size_t>(cause));
}

}  // namespace clgate
