#include "gate/commands/advice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "io/arguments.hpp"
#include "protocol/case_name.hpp"
#include "store/redaction.hpp"

namespace clgate {
namespace {

// With its other name, so that saving it replaces the one by the other.
std::string OnlyCase(const CaseVerdict& row) {
  if (row.was.empty()) return "^" + Pattern::Literal(row.name) + "$";
  return fmt::format("^({}|{})$", Pattern::Literal(row.name), Pattern::Literal(row.was));
}

// A command of clgate's, with a placeholder for each value of a variable.
std::vector<std::string> WithoutValues(std::vector<std::string> words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string flag = words[i].substr(0, words[i].find('='));
    const bool sets_variable = flag == "--base-env" || flag == "--new-env";
    if (!sets_variable && flag != "--build" && flag != "--base-build" && flag != "--prepare" &&
        flag != "--on")
      continue;
    const size_t start = flag == words[i] ? 0 : flag.size() + 1;
    if (start == 0 && ++i == words.size()) break;
    if (sets_variable) {
      words[i] = words[i].substr(0, words[i].find('=', start) + 1) + kPlaceholder + "its value>";
    } else if (ShellLine({words[i].substr(start)}) != words[i].substr(start)) {
      // A command of more than one plain word has arguments, or sets variables.
      words[i] = words[i].substr(0, start) + kPlaceholder +
                 (flag.ends_with("build") ? "the build command>" : "the command>");
    }
  }
  return words;
}

// `start` and then the suite's arguments, of which a recorded program's are all its own.
RedactedText CommandText(const std::vector<std::string>& start,
                         const std::vector<std::string>& arguments, const Verdict& verdict) {
  SuiteArguments parts = HasFlag(start, "--record")
                             ? SuiteArguments{{}, arguments}
                             : SuiteArguments::Of(arguments, verdict->next.is_of_clgate_suite());
  if (!parts.own.empty()) parts.known.push_back(std::string(kPlaceholder) + "the arguments>");
  const auto line = [](std::vector<std::string> words, const std::vector<std::string>& rest) {
    words.insert(words.end(), rest.begin(), rest.end());
    return ShellLine(words);
  };
  return {line(WithoutValues(start), parts.known), PrivateText(line(start, arguments))};
}

RedactedText Filtered(std::vector<std::string> words, const std::string& filter,
                      const Invocation& typed, const Verdict& verdict) {
  words.insert(words.end(), {"--filter", filter});
  if (!typed.suite_arguments.empty()) words.emplace_back("--");
  return CommandText(words, typed.suite_arguments, verdict);
}

RedactedText SameCommand(const CaseVerdict& row, const Invocation& typed, const Verdict& verdict) {
  return Filtered(WithoutFlags(typed.words, {"--filter", "--shard", "--json", "--markdown",
                                             "--junit", "--html", "--trace"}),
                  OnlyCase(row), typed, verdict);
}

std::string AddedCases(const Verdict& verdict) {
  constexpr size_t kMostNamed = 8;
  std::set<std::string> names, families;
  for (const CaseVerdict& row : verdict->cases) {
    if (row.status != Status::kAdded) continue;
    names.insert(Pattern::Literal(row.name));
    families.insert(Pattern::Literal(FamilyOf(row.name)));
  }
  if (names.size() <= kMostNamed) return fmt::format("^({})$", fmt::join(names, "|"));
  return fmt::format("^({})(/|$)", fmt::join(families, "|"));
}

bool CanBeAccepted(const CaseVerdict& row) {
  return row.status == Status::kSlower || row.status == Status::kMissing ||
         row.acceptance.changed || row.acceptance.loosened;
}

// The interval's worse end and a threshold more, so that the next run passes too.
double SlowdownToAccept(CaseVerdict row) {
  if (row.interval)
    row.change = row.metric.better == Direction::kHigher ? row.interval->low : row.interval->high;
  return std::ceil(100 * std::expm1(row.Slowdown() + std::log1p(row.threshold)));
}

// What lets an output pass that is only rounded in another way, and keeps it checked.
std::optional<std::string> KeysOfRounding(const CaseVerdict& row) {
  if (!row.problem || (!row.share && row.name != kProgramResult)) return std::nullopt;
  if (!row.problem->passing_type.empty())
    return fmt::format(R"(, "types": {{{}: "{}"}})", JsonLine(row.problem->untyped_buffer),
                       row.problem->passing_type);
  // Twice what is needed, for the launches that were not replayed.
  const double tolerance = 2 * RoundingToleranceOf(*row.problem);
  return tolerance > 0 ? std::optional(fmt::format(R"(, "tolerance": {:g})", tolerance))
                       : std::nullopt;
}

std::string EntryFor(const CaseVerdict& row, const Verdict& verdict) {
  const auto& [is_changed, successor, is_loosened, may_be_slower] = row.acceptance;
  if (!CanBeAccepted(row) && !may_be_slower) return "";
  const std::string kernel = row.share ? FirstLaunchOf(row.name) : row.name;
  std::string keys =
      R"("case": )" + JsonLine(Pattern::Literal(successor.empty() ? kernel : successor));
  if (!successor.empty()) {
    keys += R"(, "was": )" + JsonLine(Pattern::Literal(row.was.empty() ? row.name : row.was));
  } else if (row.status == Status::kMissing) {
    keys += R"(, "removed": true)";
  }
  if (is_changed) keys += KeysOfRounding(row).value_or(R"(, "changed": true)");
  if (is_loosened) keys += R"(, "loosened": true)";

  // A case with a wrong output may be slower too. One entry serves all its metrics and machines.
  double slowdown = 0;
  for (const CaseVerdict& alike : verdict->cases) {
    const bool is_slower = alike.status == Status::kSlower || alike.acceptance.slower ||
                           (alike.status < Status::kSlower &&
                            alike.Slowdown() >= std::log1p(alike.threshold) && alike.rounds > 0);
    if (is_slower && (alike.name == row.name || (row.share && FirstLaunchOf(alike.name) == kernel)))
      slowdown = std::max(slowdown, SlowdownToAccept(alike));
  }
  if (slowdown > 0) keys += fmt::format(R"(, "slower": "{:.0f}%")", slowdown);
  return '{' + keys + '}';
}

}  // namespace

Verdict AdvisedAfterGate(const Verdict& verdict, const Invocation& typed,
                         const std::string& config) {
  return verdict.With({.on_case = [&](const CaseVerdict& row, Comments& comments) {
    comments.entry = EntryFor(row, verdict);
    if (row.passes()) return;
    comments.rerun = SameCommand(row, typed, verdict);
    if (comments.entry.empty()) return;
    const bool ends_check = row.acceptance.changed && !KeysOfRounding(row);
    const bool needs_naming = row.acceptance.changed || row.acceptance.loosened;
    comments.accept = {fmt::format(
        R"(add {} to "accept" in {}, as `clgate accept FILE{}` does for the file of --json{})",
        comments.entry, config, needs_naming ? ' ' + ShellLine({"--case", row.name}) : "",
        ends_check ? "; its output is then not checked against the base" : "")};
  }});
}

Verdict AdvisedAfterBaselineCheck(const Verdict& verdict, const Invocation& typed,
                                  const std::string& config, const std::vector<std::string>& save) {
  Commentary advice;
  if (std::ranges::count(verdict->cases, Status::kAdded, &CaseVerdict::status) > 0 &&
      !verdict->next.coverage) {
    advice.notes.push_back("Added cases are not timed against anything until they are saved: " +
                           Filtered(save, AddedCases(verdict), typed, verdict).published);
  }
  // One baseline cannot hold figures from two drivers, methods or recordings.
  const bool can_mix = !verdict->next.coverage &&
                       SetupNotes(verdict->base, verdict->next).empty() &&
                       MethodDifference(verdict->base, verdict->next).empty();
  if (can_mix && std::ranges::count_if(verdict->cases, CanBeAccepted) > 1)
    advice.notes.emplace_back("To accept every case at once, save with --filter all.");
  advice.on_case = [&](const CaseVerdict& row, Comments& comments) {
    // Saving a case under its likely new name would compare nothing.
    if (CanBeAccepted(row) && row.acceptance.successor.empty())
      comments.accept = Filtered(save, can_mix ? OnlyCase(row) : "all", typed, verdict);
  };
  return AdvisedAfterGate(verdict, typed, config).With(advice);
}

Verdict AdvisedToRunTheSuite(const Verdict& verdict) {
  // A recording's workload files may be gone, and its totals are no cases of theirs.
  if (verdict->next.executable.empty() || verdict->next.coverage) return verdict;
  return verdict.With({.on_case = [&](const CaseVerdict& row, Comments& comments) {
    if (comments.rerun.empty()) return;
    std::vector<std::string> words = WithoutFlags(verdict->next.arguments, {"--benchmark_filter"});
    for (const std::string& file : verdict->next.workloads) words.push_back("--workload=" + file);
    words.push_back("--benchmark_filter=^" + Pattern::Literal(row.name) + "(/|$)");
    comments.rerun = CommandText({verdict->next.executable}, words, verdict);
  }});
}

}  // namespace clgate
