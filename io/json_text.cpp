#include "io/json_text.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/text.hpp"
#include "protocol/exit_code.hpp"

namespace clgate {

void RequireUtf8Text(std::string_view text, const std::string& source) {
  if (text.find('\0') != std::string_view::npos) {
    throw UsageError(source + ": not UTF-8 text: it has NUL bytes, as UTF-16 and programs do");
  }
}

nlohmann::ordered_json ParseJson(std::string_view text, const std::string& source) {
  RequireUtf8Text(text, source);
  try {
    return nlohmann::ordered_json::parse(text, nullptr, /*allow_exceptions=*/true,
                                         /*ignore_comments=*/true);
  } catch (const nlohmann::json::exception& error) {
    throw UsageError(fmt::format("{}: {}", source, Printable(JsonFault(error))));
  }
}

std::string ValidUtf8(const std::string& text) {
  using nlohmann::ordered_json;
  return ordered_json::parse(
      ordered_json(text).dump(-1, ' ', false, ordered_json::error_handler_t::replace));
}

std::string_view JsonFault(const std::exception& error) {
  const std::string_view message = error.what();
  return message.starts_with("[json") ? message.substr(message.find(' ') + 1) : message;
}

}  // namespace clgate
