#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace clgate {

// Both throw a UsageError that starts with `source`.

// Names the usual cause of unreadable text: UTF-16, which PowerShell writes by default.
void RequireUtf8Text(std::string_view text, const std::string& source);

// Allows comments and a byte-order mark.
nlohmann::ordered_json ParseJson(std::string_view text, const std::string& source);

// Replaces bytes that are not UTF-8 with U+FFFD.
std::string ValidUtf8(const std::string& text);

// The library's message, without its error number.
std::string_view JsonFault(const std::exception& error);

}  // namespace clgate
