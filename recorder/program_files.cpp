#include "recorder/program_files.hpp"

#include <cstdio>
#include <filesystem>

#include "clc/lexer.hpp"
#include "recorder/store.hpp"

namespace clgate::recorder {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMainFile = "kernel.cl";

// A compiler's options, apart from where it looks for headers.
struct Options {
  std::string rest;
  std::vector<fs::path> folders;
  bool reads_other_files = false;

  explicit Options(const char* text) {
    const std::vector<std::string> words = WordsOf(text == nullptr ? "" : text);
    for (auto word = words.begin(); word != words.end(); ++word) {
      if (!word->starts_with("-I")) {
        reads_other_files |= word->starts_with("-i") || word->starts_with("--include");
        rest += (rest.empty() ? "" : " ") + *word;
        continue;
      }
      std::string folder = *word == "-I" && word + 1 != words.end() ? *++word : word->substr(2);
      std::erase(folder, '"');
      folders.emplace_back(folder);
    }
    folders.emplace_back(".");
  }

  static std::vector<std::string> WordsOf(std::string_view text) {
    std::vector<std::string> words(1);
    for (bool is_quoted = false; const char letter : text) {
      is_quoted = is_quoted != (letter == '"');
      if (is_quoted || std::isspace(static_cast<unsigned char>(letter)) == 0) {
        words.back() += letter;
      } else {
        words.emplace_back();
      }
    }
    std::erase(words, "");
    return words;
  }
};

// Puts a source and its headers side by side in one folder, and makes each #include name that copy.
class HeaderCollector {
 public:
  HeaderCollector(const Options& options, const std::map<std::string, std::string>& given,
                  std::map<std::string, std::string>& contents)
      : options_(options), given_(given), contents_(contents) {}

  bool names_header_by_macro() const { return names_header_by_macro_; }

  // `folder` is the one that the text came from, if it came from the disk.
  void Add(const std::string& name, std::string_view text, const fs::path& folder) {
    std::string& copy = contents_[name];
    size_t done = 0;
    for (const clc::Directive& directive : clc::DirectivesIn(text)) {
      if (!directive.name().starts_with("include")) continue;
      const std::string header = directive.Header();
      names_header_by_macro_ |= header.empty();
      const std::string kept = header.empty() ? "" : CopyOf(header, folder);
      if (kept.empty()) continue;
      copy.append(text, done, directive.tokens[1].begin - done).append('"' + kept + '"');
      done = directive.tokens.back().end;
    }
    copy.append(text, done);
  }

 private:
  std::string CopyOf(const std::string& header, const fs::path& includer) {
    if (const auto found = given_.find(header); found != given_.end())
      return Keep(header, [&] { return found->second; }, {});
    std::vector<fs::path> places = options_.folders;
    if (!includer.empty()) places.insert(places.begin(), includer);
    for (const fs::path& place : places) {
      if (std::error_code ignored; !fs::is_regular_file(place / header, ignored)) continue;
      const fs::path path = fs::canonical(place / header);
      return Keep(
          path, [&] { return ReadWhole(path); }, (place / header).parent_path());
    }
    return "";
  }

  template <typename Read>
  std::string Keep(const fs::path& origin, Read read, const fs::path& folder) {
    if (const auto known = names_.find(origin); known != names_.end()) return known->second;
    std::string name = origin.filename();
    if (contents_.contains(name)) name = std::to_string(names_.size()) + '-' + name;
    Add(names_[origin] = name, read(), folder);
    return name;
  }

  const Options& options_;
  const std::map<std::string, std::string>& given_;
  std::map<std::string, std::string>& contents_;
  std::map<fs::path, std::string> names_;
  bool names_header_by_macro_ = false;
};

ProgramFiles Identified(ProgramFiles program) {
  program.record.id = IdOfProgram(program.record, program.contents);
  return program;
}

ProgramFiles OfOneFile(const char* form, const char* name, std::string content,
                       const std::string& options) {
  return Identified({{"", form, {{name}}, options}, {{name, std::move(content)}}});
}

}  // namespace

ProgramFiles ProgramFiles::FromSource(const std::string& source, const char* options,
                                      const std::map<std::string, std::string>& headers) {
  const Options parsed(options);
  ProgramFiles program{{"", "sources", {{kMainFile}}, parsed.rest}};
  HeaderCollector collector(parsed, headers, program.contents);
  collector.Add(kMainFile, source, {});
  program = Identified(std::move(program));
  const bool is_whole = !collector.names_header_by_macro() && !parsed.reads_other_files;
  return is_whole ? program : Opaque(program.record.id);
}

ProgramFiles ProgramFiles::FromLink(const std::vector<const ProgramFiles*>& units,
                                    const char* options) {
  ProgramFiles program{{"", "sources", {}, Options(options).rest, /*is_linked=*/true}};
  std::string ids;
  bool are_sources = true;
  for (size_t i = 0; i < units.size(); ++i) {
    const ProgramRecord& unit = units[i]->record;
    const std::string folder = std::to_string(i + 1) + '/';
    ids += unit.id;
    are_sources &= unit.form == "sources";
    // A unit may be a library, which was itself linked.
    for (const auto& [file, own] : unit.files)
      program.record.files.push_back({folder + file, unit.is_linked ? own : unit.options});
    for (const auto& [name, content] : units[i]->contents)
      program.contents[folder + name] = content;
  }
  return are_sources ? Identified(std::move(program)) : Opaque(ids);
}

ProgramFiles ProgramFiles::FromSpirv(std::string module) {
  return OfOneFile("spirv", "kernel.spv", std::move(module), "");
}

ProgramFiles ProgramFiles::FromBinary(std::string binary, const std::string& options) {
  return OfOneFile("binary", "kernel.bin", std::move(binary), options);
}

ProgramFiles ProgramFiles::Opaque(std::string_view origin) { return {{BlobName(origin)}}; }

ProgramFiles ProgramFiles::WithOptions(const char* options) const {
  if (is_opaque()) return *this;
  ProgramFiles program = *this;
  program.record.options = Options(options).rest;
  return Identified(std::move(program));
}

}  // namespace clgate::recorder
