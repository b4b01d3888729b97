#include "gate/recording/program_output.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "io/limits.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"
#include "store/blob_name.hpp"

namespace clgate {
namespace {

// Stands for a time, on which two runs may agree by chance.
constexpr uint64_t kAnyWord = 0;
constexpr uint64_t kWordOfFailure = 1;
constexpr size_t kLongestWordOfFailure = 80;

bool IsShortNumber(std::string_view word) {
  constexpr int kMostDigits = 3;
  word.remove_prefix(std::min(word.find_first_of("123456789"), word.size()));
  return std::ranges::count_if(word, [](char c) { return c >= '0' && c <= '9'; }) <= kMostDigits;
}

// A program may print millions of numbers, which need no regex.
bool IsWordOfFailure(const std::string& word) {
  static const Pattern kFailure(
      "(^|[^a-z])(fail(s|ed|ures?)?|mismatch(es)?|incorrect|wrong)([^a-z]|$)");
  return word.size() < kLongestWordOfFailure &&
         word.find_first_of("fimwFIMW") != std::string::npos && kFailure.IsFoundIn(Lowercase(word));
}

// As in "12 passed, 0 failed", "no mismatches" and "failures: 0". In "test 0 failed" and
// "failed gpu=0", the 0 counts no failures.
bool IsDenied(const std::vector<std::string>& line, size_t place) {
  static const Pattern kNoneBefore(R"((^|[,;:.] |[(\[])0 $|(^|[ (\[])no $)");
  static const Pattern kZeroAfter(R"(^[^ :=]*[a-z][:=] ?0[^a-z0-9.]*\.?( |$))");
  std::string before;
  for (size_t i = place - std::min<size_t>(place, 2); i < place; ++i) before += line[i] + ' ';
  const std::string after = place + 1 < line.size() ? line[place + 1] : "";
  return kNoneBefore.IsFoundIn(Lowercase(before)) ||
         kZeroAfter.IsFoundIn(Lowercase(line[place] + ' ' + after));
}

void AddWords(std::string_view line, std::vector<uint64_t>& words) {
  static const Pattern kTiming(
      R"(time|elapsed|took|speed|fps|flop|/s|(^|[^a-z])([mun]?s|sec(ond)?s?)([^a-z]|$))");
  const bool has_timing = kTiming.IsFoundIn(Lowercase(line.substr(0, kLongestName)));
  std::istringstream stream{std::string(line)};
  const std::vector<std::string> own(std::istream_iterator<std::string>(stream), {});
  for (size_t place = 0; place < own.size(); ++place) {
    const std::string& word = own[place];
    const bool is_failure = IsWordOfFailure(word) && !IsDenied(own, place);
    const bool is_time =
        has_timing && word.find_first_of("0123456789") != std::string::npos && IsShortNumber(word);
    words.push_back(is_failure ? kWordOfFailure : is_time ? kAnyWord : Hash(word));
  }
}

std::vector<uint64_t> WordsOf(const recorder::OutputRecord& output, const Recording& recording) {
  const std::string bytes =
      ReadFile(recording.PathOf(std::filesystem::path(recorder::kDataFolder) / output.words));
  std::vector<uint64_t> words(bytes.size() / sizeof(uint64_t));
  std::ranges::copy_n(bytes.begin(), std::ssize(words) * 8, reinterpret_cast<char*>(words.data()));
  return words;
}

// Whether the new side prints some word less often than all the base's runs do.
bool LacksWordOfBase(const Recording& base, const Recording& next) {
  const auto sorted_words = [](const recorder::OutputRecord& output, const Recording& side) {
    std::vector<uint64_t> words = WordsOf(output, side);
    std::erase(words, kAnyWord);
    std::ranges::sort(words);
    return words;
  };
  std::vector<uint64_t> steady;
  std::ranges::set_intersection(sorted_words(base.outputs.front(), base),
                                sorted_words(base.outputs.back(), base),
                                std::back_inserter(steady));
  return !std::ranges::includes(sorted_words(next.outputs.front(), next), steady);
}

}  // namespace

void NoteOutput(const PrivateText& printed, const std::set<std::filesystem::path>& written,
                const std::filesystem::path& folder, Recording& recording) {
  std::vector<uint64_t> words;
  // A progress line starts anew after a carriage return.
  const std::string text = Replaced(printed.ForTerminal(), "\r", "\n");
  for (const std::string_view line : Split(text, '\n')) AddWords(line, words);
  std::string files;
  for (const std::filesystem::path& file : written) files += HashOfFile(file);
  const std::string bytes(reinterpret_cast<const char*>(words.data()), words.size() * 8);
  recording.outputs = {{BlobName(bytes) + ".bin", files.empty() ? "" : BlobName(files)}};
  CreateFolder(folder / recorder::kDataFolder);
  WriteFile(folder / recorder::kDataFolder / recording.outputs[0].words, bytes);
  recording.blobs.folders.push_back(folder);
}

bool HasOutput(const Recording& recording) {
  return std::ranges::any_of(recording.outputs, [&](const recorder::OutputRecord& output) {
    return !output.files.empty() || !WordsOf(output, recording).empty();
  });
}

OutputMatch CompareOutputs(const Recording& base, const Recording& next) {
  if (base.outputs.size() < 2 || next.outputs.empty()) return OutputMatch::kUnknown;
  const bool has_steady_files = base.outputs[0].files == base.outputs[1].files;
  if (has_steady_files && base.outputs[0].files != next.outputs[0].files)
    return OutputMatch::kDifferent;
  const std::vector<uint64_t> first = WordsOf(base.outputs[0], base);
  const std::vector<uint64_t> second = WordsOf(base.outputs[1], base);
  const std::vector<uint64_t> own = WordsOf(next.outputs[0], next);
  if (first.size() != second.size()) return OutputMatch::kUnknown;
  auto rest = own.begin();
  for (size_t i = 0; i < first.size(); ++i) {
    if (first[i] != second[i] || first[i] == kAnyWord) continue;
    rest = std::find(rest, own.end(), first[i]);
    if (rest == own.end()) return OutputMatch::kDifferent;
    ++rest;
  }
  return has_steady_files && HasOutput(base) ? OutputMatch::kSame : OutputMatch::kUnknown;
}

bool ReportsNewFailure(const Recording& base, const Recording& next) {
  const auto most_failures = [](const Recording& side) {
    ptrdiff_t most = 0;
    for (const recorder::OutputRecord& output : side.outputs)
      most = std::max(most, std::ranges::count(WordsOf(output, side), kWordOfFailure));
    return most;
  };
  return !base.outputs.empty() && most_failures(next) > most_failures(base) &&
         (LacksWordOfBase(base, next) || CompareOutputs(base, next) == OutputMatch::kDifferent);
}

}  // namespace clgate
