#include "gate/outputs/phrases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "io/quantity.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

// By the words for each, the parts of a name: its family, and "/axis:value".
std::map<std::string, std::string> TraitsOf(const std::string& name) {
  std::map<std::string, std::string> traits;
  traits[fmt::format("the family {}", FamilyOf(name))] = FamilyOf(name);
  for (const auto& [axis, value] : SettingsOf(name)) {
    traits[fmt::format("{}:{}", axis, value)] = fmt::format("/{}:{}", axis, value);
  }
  return traits;
}

bool HasPart(const std::string& name, const std::string& part) {
  if (!part.starts_with('/')) return FamilyOf(name) == part;
  return name.ends_with(part) || name.find(part + '/') != std::string::npos;
}

// A trait that every case has explains nothing.
std::vector<std::string> TraitsOfTheSlower(const Verdict& verdict) {
  std::vector<std::string> shared;
  const auto is_slower = [&](const CaseVerdict& row) {
    return row.status == Status::kSlower && !verdict->IsTotal(row);
  };
  const auto first = std::ranges::find_if(verdict->cases, is_slower);
  const auto is_another = [&](const CaseVerdict& row) {
    return is_slower(row) && row.name != first->name;
  };
  if (std::ranges::none_of(verdict->cases, is_another)) return shared;
  for (const auto& [trait, part] : TraitsOf(first->name)) {
    const auto lacks = [&wanted = part](const CaseVerdict& row) {
      return !HasPart(row.name, wanted);
    };
    const auto spoils = [&](const CaseVerdict& row) { return is_slower(row) && lacks(row); };
    if (std::ranges::none_of(verdict->cases, spoils) && std::ranges::any_of(verdict->cases, lacks))
      shared.push_back(trait);
  }
  return shared;
}

}  // namespace

std::string FigureText(const std::optional<double>& figure, const Metric& metric) {
  if (!figure) return "";
  if (metric.unit == Unit::kNanoseconds) return FormatNanoseconds(*figure);
  if (metric.unit == Unit::kBytes) return FormatBytes(*figure);
  return metric.is_count() ? fmt::format("{:.0f}", *figure)
                           : std::string(Trim(FormatWithPrefix(*figure, "")));
}

std::string ChangeText(double change) {
  const double percent = 100 * change;
  if (std::abs(percent) >= 1e5) return ">+99999%";
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 999.95 ? 1 : 0);
}

std::string IntervalText(const std::optional<Interval>& interval) {
  return interval ? ChangeText(interval->low) + " to " + ChangeText(interval->high) : "";
}

std::string_view StatusWord(const CaseVerdict& row) {
  if (row.metric.is_count() && row.status == Status::kSlower) return "larger";
  return row.metric.is_count() && row.status == Status::kFaster ? "smaller" : NameOf(row.status);
}

std::string TitleOf(const CaseVerdict& row, const Verdict& verdict) {
  std::string title = row.name;
  if (verdict->metrics.size() > 1) title += " " + row.metric.name;
  if (!row.device.empty()) title += " on " + row.device;
  return title;
}

Cells::Cells(const CaseVerdict& row, const Verdict& verdict)
    : name(TitleOf(row, verdict)),
      base(FigureText(row.base, row.metric)),
      next(FigureText(row.next, row.metric)) {
  std::vector<std::string> remarks;
  if (!row.was.empty()) remarks.push_back("it was " + row.was);
  if (row.threshold != verdict->threshold)
    remarks.push_back(fmt::format("threshold {:g}%", 100 * row.threshold));
  if (!row.reason.empty()) remarks.push_back(row.reason);
  reason = fmt::format("{}", fmt::join(remarks, "; "));
  if (row.share) share = fmt::format("{:.1f}%", 100 * *row.share);
  if (row.change) change = ChangeText(*row.change);
  interval = IntervalText(row.interval);
  constexpr size_t kCausesShown = 3;
  for (const Cause& cause : row.comments.why) {
    if (why.size() < kCausesShown + (cause.kind == Cause::Kind::kCallSite ? 1 : 0) &&
        cause.kind != Cause::Kind::kUnknown)
      why.push_back({cause.text, cause.in_full});
  }
  if (row.is_identical) interval = "identical";
}

std::string Headline(const Verdict& verdict) {
  std::map<std::tuple<Status, bool, std::string_view>, size_t> counts;
  for (const CaseVerdict& row : verdict->cases)
    ++counts[{row.status, StatusWord(row) != NameOf(row.status), StatusWord(row)}];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts)
    parts.push_back(fmt::format("{} {}", count, std::get<std::string_view>(kind)));
  if (parts.empty()) parts.emplace_back("nothing was judged");
  std::string line = fmt::format("{}: {}", VerdictName(verdict->Code()), fmt::join(parts, ", "));
  if (const auto change = verdict->GeomeanChange())
    line += fmt::format("; {}geometric mean {}", verdict->next.coverage ? "kernels' " : "",
                        ChangeText(*change));
  const CaseVerdict* slowest = verdict->Worst([](const CaseVerdict& row) {
    return row.status == Status::kSlower && row.change && !row.metric.is_count();
  });
  if (slowest != nullptr) {
    // A rate that halves is a slowdown of 100%.
    const double change = slowest->change.value_or(0);
    line += "; worst slowdown " + ChangeText(change < 0 ? 1 / (1 + change) - 1 : change);
  }
  if (!verdict->faults.empty())
    line += "; " + Counted(verdict->faults.size(), "fault") + " outside the cases";
  return line;
}

std::vector<std::string> Remarks(const Verdict& verdict) {
  std::vector<std::string> remarks = verdict->faults;
  if (const auto traits = TraitsOfTheSlower(verdict); !traits.empty()) {
    remarks.push_back(fmt::format("All slower cases share {}.", fmt::join(traits, " and ")));
  }
  remarks.insert(remarks.end(), verdict->notes.begin(), verdict->notes.end());
  std::set<std::string_view> metrics;
  std::set<std::string_view> unchecked;
  std::set<std::string_view> identical, not_run;
  for (const CaseVerdict& row : verdict->cases) {
    if (row.change && !row.metric.is_count() && !(row.is_identical && row.metric.is_of_program()))
      metrics.insert(row.metric.name);
    if (row.is_identical && !verdict->IsTotal(row))
      (row.next ? identical : not_run).insert(row.name);
    if ((row.next || (row.change && !row.is_identical)) && !row.checked) unchecked.insert(row.name);
  }
  if (!identical.empty())
    remarks.push_back(fmt::format("Identical on both sides, so run only once: {}.",
                                  Counted(identical.size(), "case")));
  if (!not_run.empty())
    remarks.push_back(
        fmt::format("Identical on both sides, so not run: {}.", Counted(not_run.size(), "case")));
  if (!unchecked.empty()) {
    remarks.push_back(fmt::format("The output of {} of the cases is unchecked.", unchecked.size()));
  }
  if (!metrics.empty()) {
    remarks.push_back(fmt::format("{} Threshold {:g}% on {}.", verdict->method,
                                  std::round(1e5 * verdict->threshold) / 1e3,
                                  fmt::join(metrics, ", ")));
  }
  return remarks;
}

std::vector<std::string> EntriesOf(const Verdict& verdict) {
  std::vector<std::string> entries;
  std::set<std::string> seen = {""};
  for (const CaseVerdict& row : verdict->cases) {
    if (seen.insert(row.comments.entry).second) entries.push_back(row.comments.entry);
  }
  return entries;
}

const CaseVerdict* AdvisedCase(const Verdict& verdict) {
  return verdict->Worst([](const CaseVerdict& row) { return !row.comments.rerun.empty(); });
}

}  // namespace clgate
