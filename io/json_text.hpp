#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace clgate {

using Json = nlohmann::ordered_json;

// Strict JSON on one line. Bytes that are not UTF-8, as in a driver's log, become U+FFFD.
std::string JsonLine(const Json& json);
// The same for an object that people will paste, with a blank after each colon and comma.
std::string SpacedJsonLine(const Json& object);

// The same for people to read, with a line break at its end.
std::string IndentedJson(const Json& json);

// These four throw a UsageError that starts with `source`.

// Names the usual cause of unreadable text: UTF-16, which PowerShell writes by default.
void RequireUtf8Text(std::string_view text, const std::string& source);

// Those of io/limits.hpp.
void RequireWithinLimits(std::string_view text, const std::string& source);

// Allows comments and a byte-order mark.
Json ParseJson(std::string_view text, const std::string& source);

// The same for a file that people write, where the parser would drop a repeated key without a word.
Json ParseJsonWithUniqueKeys(std::string_view text, const std::string& source);

// Of the JSON string that `text` starts with, with its quotes. All of `text` if it has no end.
size_t StringLength(std::string_view text);

// The place of the last sign of the comment that starts at `at`.
size_t EndOfComment(std::string_view text, size_t at);

// Replaces bytes that are not UTF-8 with U+FFFD.
std::string ValidUtf8(const std::string& text);

// The library's message, without its error number.
std::string_view JsonFault(const std::exception& error);

}  // namespace clgate
