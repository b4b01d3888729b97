#include "gate/results/result_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "io/error.hpp"
#include "io/file.hpp"
#include "io/json_text.hpp"
#include "io/text.hpp"
#include "protocol/result_format.hpp"

namespace clgate {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// A log may hold braces too, so this looks for the first key of a result file.
size_t FindResult(std::string_view text) {
  for (size_t brace = text.find('{'); brace != kNowhere; brace = text.find('{', brace + 1)) {
    const size_t key = text.find_first_not_of(" \t\r\n", brace + 1);
    if (key == kNowhere) break;
    const std::string_view rest = text.substr(key);
    if (rest.starts_with("\"context\"") || rest.starts_with("\"benchmarks\"")) return brace;
  }
  return kNowhere;
}

// The length of the NaN or infinity that `text` starts with, in any C library's spelling, or 0.
size_t NonFiniteLength(std::string_view text) {
  const size_t sign = text.starts_with('-') ? 1 : 0;
  for (const std::string_view word : {"nan(ind)", "NaN", "nan", "Infinity", "inf"}) {
    if (text.substr(sign).starts_with(word)) return sign + word.size();
  }
  return 0;
}

// Google Benchmark escapes only the control characters that have a letter.
void AppendString(std::string_view quoted, std::string& strict) {
  for (const char letter : quoted) {
    const auto byte = static_cast<unsigned char>(letter);
    strict += byte < ' ' ? fmt::format("\\u{:04x}", byte) : std::string(1, letter);
  }
}

// Moves the object that `text` starts with into `strict`. False when the text ends inside it.
bool TakeObject(std::string_view& text, std::string& strict) {
  std::vector<std::set<std::string_view>> keys;  // of each open object
  while (!text.empty()) {
    const char next = text.front();
    const size_t non_finite = NonFiniteLength(text);
    const std::string_view token =
        text.substr(0, next == '"' ? StringLength(text) : std::max<size_t>(non_finite, 1));
    text.remove_prefix(token.size());
    if (next != '"') {
      strict += non_finite > 0 ? "null" : token;
    } else {
      AppendString(token, strict);
      // A row's own fields come before its counters, and the parser would keep the last.
      const bool is_repeated_key =
          keys.size() > 1 && text.starts_with(':') && !keys.back().insert(token).second;
      if (is_repeated_key) strict.insert(strict.size() - 1, " counter");
    }
    if (next == '{') keys.emplace_back();
    if (next == '}') keys.pop_back();
    if (keys.empty()) return true;
  }
  return false;
}

std::string WhereItEnds(std::string_view text) {
  std::string place = fmt::format("line {}", std::ranges::count(Trim(text), '\n') + 1);
  constexpr std::string_view kKey = "\"name\"";
  const size_t key = text.rfind(kKey);
  const size_t quote = key == kNowhere ? kNowhere : text.find('"', key + kKey.size());
  if (quote == kNowhere) return place + ", before any case";
  const std::string_view name = text.substr(quote, StringLength(text.substr(quote)));
  return fmt::format("{}, in or after the case {}", place, Printable(name));
}

void RequireKnownSchema(const Json& context, const std::string& source) {
  const Json schema = context.value("clgate_schema", Json(kResultSchema));
  if (!schema.is_number() || schema > kResultSchema) {
    throw UsageError(fmt::format("{}: it has clgate_schema {}, and this clgate reads up to {}",
                                 source, schema.dump(), kResultSchema));
  }
}

void RequireShape(Json& document, const std::string& source) {
  if (!document.contains("context")) {
    document = {{"context", Json::object()}, {"benchmarks", std::move(document["benchmarks"])}};
  }
  if (!document["context"].is_object() || !document["benchmarks"].is_array()) {
    throw UsageError(source + ": not a Google Benchmark result: it needs a \"benchmarks\" list");
  }
  RequireKnownSchema(document["context"], source);
  const Json& rows = document["benchmarks"];
  const auto stray =
      std::find_if(rows.begin(), rows.end(), [](const Json& row) { return !row.is_object(); });
  if (stray == rows.end()) return;
  throw UsageError(
      fmt::format("{}: benchmarks[{}] is not an object", source, stray - rows.begin()));
}

}  // namespace

Json ParseResultJson(std::string_view text, const std::string& source) {
  RequireUtf8Text(text, source);
  if (Trim(text).empty()) throw UsageError(source + ": the run did not finish: the file is empty");
  size_t start = FindResult(text);
  if (start == kNowhere) start = text.find('{');
  if (start == kNowhere) {
    throw UsageError(source + ": not a Google Benchmark result: write one with --benchmark_out");
  }
  // Blank lines stand in for the log, so that the parser's line numbers are the file's.
  std::string strict(static_cast<size_t>(std::ranges::count(text.substr(0, start), '\n')), '\n');
  strict.reserve(text.size());
  std::string_view rest = text.substr(start);
  RequireWithinLimits(rest, source);
  if (!TakeObject(rest, strict)) {
    throw UsageError(
        fmt::format("{}: the run did not finish: the file ends at {}", source, WhereItEnds(text)));
  }
  Json document = ParseJson(strict, source);
  RequireShape(document, source);
  if (FindResult(rest) != kNowhere) {
    throw UsageError(source + ": it holds more than one run; give each its own file, in a folder");
  }
  return document;
}

Json ReadResultJson(const std::filesystem::path& path) {
  return ParseResultJson(ReadText(path), path.string());
}

}  // namespace clgate
