#include "gate/remote/named_paths.hpp"

#include <elf.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gate/git/stale_build.hpp"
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

// Any string may become a file's name through an axis, but only some keys make one up.
void AddStrings(const Json& json, bool names_file, Words& words) {
  if (json.is_string()) {
    const auto& text = json.get_ref<const std::string&>();
    AddWords(text, words);
    const std::filesystem::path pattern = WithStarsForExpressions(text);
    if (names_file && pattern.has_extension() &&
        pattern.extension().string().find('*') == std::string::npos)
      words.insert(pattern);
  } else if (json.is_structured()) {
    for (const auto& [key, member] : json.items()) {
      const bool is_file_key =
          key == "file" || key == "sources" || key == "binary" || key == "spirv";
      AddStrings(member, json.is_array() ? names_file : is_file_key, words);
    }
  }
}

// Of C, only the preprocessor names files. Of a script, all but the comments may.
void AddWordsOfText(std::string_view text, bool is_c, Words& words) {
  for (const std::string_view line : Split(text, '\n')) {
    if (Trim(line).starts_with('#') == is_c)
      AddWords(line.substr(0, std::min(line.find(" //"), line.find(is_c ? "/*" : " # "))), words);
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
    if (!word.empty() && word.size() <= kLongestPath && word.find('*') == std::string_view::npos)
      words.emplace(word);
  };
  ForEachPart(text, ends_string, [&](std::string_view string) {
    add(string);
    ForEachPart(string, ends_word, add);
  });
}

Words WordsOfCode(const std::filesystem::path& file) {
  const MappedFile mapped(file);
  std::string_view bytes = mapped.bytes();
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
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
    AddWordsOfText(bytes, IsSourceFile(file), words);
  }
  return words;
}

Words WordsOfWorkload(const std::filesystem::path& file) {
  Words words;
  try {
    AddStrings(ParseJson(ReadText(file), file), /*names_file=*/false, words);
  } catch (const UsageError&) {
    // The suite will report the mistake, if it reads the file.
  }
  return words;
}

}  // namespace clgate::remote
