#include "gate/history/date.hpp"

#include <fmt/format.h>

#include <regex>

namespace clgate {

std::optional<Date> ParseDate(std::string_view text) {
  static const std::regex kIso(
      R"((\d{4})-(\d\d)-(\d\d))"
      R"((?:[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,9}))?)?)"
      R"( ?(?:Z|([+-])([01]\d)(?::?([0-5]\d))?)?)?)");
  std::match_results<std::string_view::const_iterator> parts;
  if (!std::regex_match(text.begin(), text.end(), parts, kIso)) return std::nullopt;
  const auto number = [&](size_t part) { return parts[part].matched ? std::stoi(parts[part]) : 0; };
  const auto day = std::chrono::year(number(1)) / number(2) / number(3);
  if (!day.ok()) return std::nullopt;
  const std::chrono::minutes zone((60 * number(9) + number(10)) * (parts[8] == "-" ? -1 : 1));
  const std::chrono::seconds time(3600 * number(4) + 60 * number(5) + number(6));
  const std::chrono::milliseconds fraction(std::stoi((parts[7].str() + "000").substr(0, 3)));
  return std::chrono::sys_days{day} + time + fraction - zone;
}

std::string DateText(Date date) {
  const auto midnight = std::chrono::floor<std::chrono::days>(date);
  const std::chrono::year_month_day day(midnight);
  const std::chrono::hh_mm_ss time(date - midnight);
  const auto milliseconds = time.subseconds().count();
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", int{day.year()},
                     unsigned{day.month()}, unsigned{day.day()}, time.hours().count(),
                     time.minutes().count(), time.seconds().count(),
                     milliseconds == 0 ? "" : fmt::format(".{:03}", milliseconds));
}

}  // namespace clgate
