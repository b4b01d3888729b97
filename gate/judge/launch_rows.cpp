#include "gate/judge/launch_rows.hpp"

#include <fmt/format.h>

#include <map>

#include "protocol/case_name.hpp"

namespace clgate {
namespace {

void Join(const CaseVerdict& later, CaseVerdict& row) {
  const std::optional<double> share =
      row.share ? std::optional(*row.share + later.share.value_or(0)) : std::nullopt;
  // That a launch is too small a part to matter would not be true of the whole row.
  const bool outweighs = row.status == Status::kSkipped && later.change && later.share > row.share;
  if (outweighs || (later.status <= Status::kAccepted && later.IsWorseThan(row))) {
    const std::string name = row.name, was = row.was;
    row = later;
    std::tie(row.name, row.was, row.later_launch) = std::tuple{name, was, later.name};
    row.reason = fmt::format("in its launch {}{}{}", AxisValueOf(later.name, "launch").value_or(""),
                             later.reason.empty() ? "" : "; ", later.reason);
  } else if (row.status < Status::kSlower && later.Slowdown() > row.Slowdown()) {
    // An acceptance of its output must cover its worst time too.
    std::tie(row.base, row.next, row.change, row.interval) =
        std::tie(later.base, later.next, later.change, later.interval);
  }
  row.share = share;
}

}  // namespace

void JoinLaunchRows(Findings& verdict) {
  if (!verdict.next.coverage) return;
  std::vector<CaseVerdict> rows, later;
  std::map<std::pair<std::string, std::string>, size_t> places;  // by name and metric
  for (CaseVerdict& row : verdict.cases) {
    const bool stands_alone = FirstLaunchOf(row.name) == row.name || row.status < Status::kSlower;
    if (stands_alone) places[{row.name, row.metric.name}] = rows.size();
    (stands_alone ? rows : later).push_back(std::move(row));
  }
  for (CaseVerdict& row : later) {
    // A filter may have named this launch alone.
    const auto first = places.find({FirstLaunchOf(row.name), row.metric.name});
    first != places.end() ? Join(row, rows[first->second]) : rows.push_back(std::move(row));
  }
  verdict.cases = std::move(rows);
}

}  // namespace clgate
