#include <fmt/format.h>

#include "gate/report/report.hpp"
#include "io/text.hpp"

namespace clgate {

std::string HistoryCsv(const std::vector<Machine>& machines) {
  // Without the byte-order mark, Excel takes the text for the system's code page.
  std::string text =
      "\xEF\xBB\xBFmachine,name,date,commit,dirty,driver,status,value,low,high,unit\n";
  for (const Machine& machine : machines) {
    std::vector<std::string> runs;
    runs.reserve(machine.runs.size());
    for (const RunFacts& run : machine.runs) {
      runs.push_back(fmt::format("{},{},{},{}", DateText(run.date), CsvCell(run.commit),
                                 run.is_dirty, CsvCell(run.driver)));
    }
    for (const Series& series : machine.series) {
      const std::string names = CsvCell(machine.name) + ',' + CsvCell(series.latest.name);
      const std::string unit = CsvCell(series.latest.unit);
      for (const Point& point : series.points) {
        const std::string figure =
            point.has_failed ? "failed," : fmt::format("measured,{}", point.value);
        const std::string spread =
            point.high == 0 ? "," : fmt::format("{},{}", point.low, point.high);
        text += fmt::format("{},{},{},{},{}\n", names, runs[point.run], figure, spread, unit);
      }
    }
  }
  return text;
}

}  // namespace clgate
