#include "io/json_text.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "io/error.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

// The parser quotes the token that it stopped at, which may be most of the file.
constexpr size_t kLongestMessage = 400;

}  // namespace

void RequireWithinLimits(std::string_view text, const std::string& source) {
  const auto require = [&](size_t count, size_t limit, const char* what) {
    if (count > limit)
      throw UsageError(fmt::format("{}: it is over the limit of {} {}", source, limit, what));
  };
  struct Level {
    bool is_list;
    size_t size;
  };
  std::vector<Level> levels;
  size_t values = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      at += StringLength(text.substr(at)) - 1;
    } else if (letter == '/') {
      at = EndOfComment(text, at);
    } else if (letter == '[' || letter == '{') {
      levels.push_back({letter == '[', 1});
      require(levels.size(), kDeepestNesting, "levels of nesting");
      require(++values, kMostValues, "values");
    } else if (letter == ',' && !levels.empty()) {
      auto& [is_list, size] = levels.back();
      require(++size, is_list ? kLongestList : kMostKeys,
              is_list ? "entries in a list" : "keys in an object");
      require(++values, kMostValues, "values");
    } else if ((letter == ']' || letter == '}') && !levels.empty()) {
      levels.pop_back();
    }
  }
}

size_t EndOfComment(std::string_view text, size_t at) {
  const size_t end =
      text.substr(at).starts_with("/*") ? text.find("*/", at + 2) : text.find('\n', at);
  return end == std::string_view::npos ? text.size() : end + (text[end] == '*' ? 1 : 0);
}

size_t StringLength(std::string_view text) {
  for (size_t end = text.find('"', 1); end != std::string_view::npos;
       end = text.find('"', end + 1)) {
    const size_t backslashes = end - 1 - text.find_last_not_of('\\', end - 1);
    if (backslashes % 2 == 0) return end + 1;
  }
  return text.size();
}

void RequireUtf8Text(std::string_view text, const std::string& source) {
  if (text.find('\0') != std::string_view::npos) {
    throw UsageError(source + ": not UTF-8 text: it has NUL bytes, as UTF-16 and programs do");
  }
}

Json ParseJson(std::string_view text, const std::string& source) {
  RequireUtf8Text(text, source);
  RequireWithinLimits(text, source);
  try {
    return Json::parse(text, nullptr, /*allow_exceptions=*/true,
                       /*ignore_comments=*/true);
  } catch (const nlohmann::json::exception& error) {
    throw UsageError(
        fmt::format("{}: {}", source, Printable(JsonFault(error)).substr(0, kLongestMessage)));
  }
}

Json ParseJsonWithUniqueKeys(std::string_view text, const std::string& source) {
  ParseJson(text, source);
  std::vector<std::set<std::string>> objects;
  const auto watch = [&](int /*depth*/, Json::parse_event_t event, const Json& key) {
    if (event == Json::parse_event_t::object_start) objects.emplace_back();
    if (event == Json::parse_event_t::object_end) objects.pop_back();
    if (event == Json::parse_event_t::key &&
        !objects.back().insert(key.get<std::string>()).second) {
      throw UsageError(
          fmt::format("{}: the key {} occurs twice in one object", source, JsonLine(key)));
    }
    return true;
  };
  return Json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

std::string SpacedJsonLine(const Json& object) {
  std::string members;
  for (const auto& [key, value] : object.items())
    members += fmt::format("{}{}: {}", members.empty() ? "" : ", ", JsonLine(key), JsonLine(value));
  return '{' + members + '}';
}

std::string IndentedJson(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string JsonLine(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string ValidUtf8(const std::string& text) { return Json::parse(JsonLine(text)); }

std::string_view JsonFault(const std::exception& error) {
  const std::string_view message = error.what();
  return message.starts_with("[json") ? message.substr(message.find(' ') + 1) : message;
}

}  // namespace clgate
