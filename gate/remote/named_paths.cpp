#include "gate/remote/named_paths.hpp"

#include <elf.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "io/file.hpp"
#include "io/json_text.hpp"
#include "io/mapped_file.hpp"
#include "io/text.hpp"

namespace clgate::remote {
namespace {

constexpr size_t kLongestPath = 1024;
constexpr size_t kLargestSource = size_t{4} << 20U;

template <typename IsBreak, typename Visit>
void ForEachPart(std::string_view text, IsBreak is_break, Visit visit) {
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* end = std::find_if(at, text.end(), is_break);
    if (end != at) visit(std::string_view(at, end));
    at = end == text.end() ? end : end + 1;
  }
}

std::string WithStarsForExpressions(std::string_view text) {
  std::string pattern;
  size_t depth = 0;
  for (const char letter : text) {
    if (letter == '{' && depth++ == 0) pattern += '*';
    if (depth == 0) pattern += letter;
    if (letter == '}' && depth > 0) --depth;
  }
  return pattern;
}

void AddStrings(const Json& json, Words& words) {
  if (json.is_structured()) {
    for (const Json& member : json) AddStrings(member, words);
  } else if (json.is_string()) {
    const auto& text = json.get_ref<const std::string&>();
    AddWords(text, words);
    AddWords(WithStarsForExpressions(text), words);
  }
}

}  // namespace

void AddWords(std::string_view text, Words& words) {
  const auto ends_string = [](char letter) {
    return static_cast<uint8_t>(letter) < ' ' || letter == '"' || letter == '\'' || letter == '<' ||
           letter == '>';
  };
  const auto ends_word = [](char letter) {
    return std::string_view(" =:,;()").find(letter) != std::string_view::npos;
  };
  const auto add = [&](std::string_view word) {
    if (word.starts_with("-I")) word = Trim(word.substr(2));
    if (!word.empty() && word.size() <= kLongestPath) words.emplace(word);
  };
  ForEachPart(text, ends_string, [&](std::string_view string) {
    add(string);
    ForEachPart(string, ends_word, add);
  });
}

Words WordsOfCode(const std::filesystem::path& file) {
  const MappedFile mapped(file);
  const std::string_view bytes = mapped.bytes();
  Words words;
  if (bytes.starts_with(ELFMAG)) {
    // Its strings end with a NUL. Machine code seldom has three letters in a row before one.
    const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
    ForEachPart(
        bytes, [](char letter) { return letter == '\0'; },
        [&](std::string_view part) {
          if (part.size() >= 3 && std::all_of(part.end() - 3, part.end(), is_plain) &&
              !part.starts_with("_Z"))
            AddWords(part, words);
        });
  } else if (bytes.size() <= kLargestSource && bytes.find('\0') == std::string_view::npos) {
    AddWords(bytes, words);
  }
  return words;
}

Words WordsOfWorkload(const std::filesystem::path& file) {
  Words words;
  try {
    AddStrings(ParseJson(ReadText(file), file), words);
  } catch (const UsageError&) {
    // The suite will report the mistake, if it reads the file.
  }
  return words;
}

}  // namespace clgate::remote
