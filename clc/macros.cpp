#include "clc/macros.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

namespace clgate::clc {
namespace {

constexpr size_t kMostExpansions = 16;
constexpr size_t kMostSubstitutedWords = 4'000'000;  // in one expansion
constexpr size_t kDeepestMacro = 256;

struct Macro {
  bool takes_arguments = false;
  std::vector<std::string> parameters = {}, body = {};

  bool operator==(const Macro&) const = default;
};
using Macros = std::map<std::string, std::vector<Macro>>;

std::string DefinesIn(std::string_view options) {
  std::istringstream words{std::string(options)};
  std::string text;
  for (std::string word; words >> word;) {
    if (!word.starts_with("-D")) continue;
    word.erase(0, 2);
    if (word.empty()) words >> word;
    if (const size_t sign = word.find('='); sign != std::string::npos) word[sign] = ' ';
    text += "#define " + word + '\n';
  }
  return text;
}

void AddMacros(std::string_view source, Macros& macros) {
  for (const Directive& directive : DirectivesIn(source)) {
    const std::vector<Token>& line = directive.tokens;
    // A source that also builds as CUDA defines as_float and its kin for that case.
    if (directive.name() != "define" || line.size() < 2 || line[1].text.starts_with("as_"))
      continue;
    Macro macro{line.size() > 2 && line[2] == "(" && !line[2].follows_blank};
    const std::vector<std::string> rest = WordsOf(Tokens(line).subspan(2));
    Words body = rest;
    if (macro.takes_arguments) {
      for (const Words parameter : PartsOf(Within(rest, 0), ","))
        macro.parameters.push_back(parameter.size() == 1 ? parameter[0] : "__VA_ARGS__");
      body = body.subspan(std::min(ClosingOf(rest, 0) + 1, rest.size()));
    }
    macro.body.assign(body.begin(), body.end());
    std::vector<Macro>& known = macros[line[1].text];
    if (std::find(known.begin(), known.end(), macro) == known.end()) known.push_back(macro);
  }
}

// Takes the definition number `choice` of each macro, or its last.
class Expansion {
 public:
  Expansion(const Macros& macros, size_t choice) : macros_(macros), choice_(choice) {}

  bool is_cut() const { return is_cut_; }
  bool has_later_choice() const { return has_later_choice_; }

  std::vector<std::string> Of(Words words) {
    std::vector<std::string> result;
    is_cut_ |= ++depth_ > kDeepestMacro;
    for (size_t at = 0; at < words.size() && !is_cut_;) {
      result.push_back(words[at++]);
      // A macro may end in the name of another, whose arguments follow here.
      for (bool is_first = true; !result.empty() && at <= words.size(); is_first = false) {
        const std::string name = result.back();
        const Macro* const macro = Find(name, at < words.size() ? words[at] : "");
        if (macro == nullptr || (!is_first && !macro->takes_arguments)) break;
        result.pop_back();
        const std::vector<std::string> body =
            Substituted(*macro, macro->takes_arguments ? Within(words, at) : Words());
        if (macro->takes_arguments) at = ClosingOf(words, at) + 1;
        active_.insert(name);
        for (std::string& word : Of(body)) result.push_back(std::move(word));
        active_.erase(name);
      }
    }
    --depth_;
    return result;
  }

 private:
  const Macro* Find(const std::string& name, const std::string& next) {
    static const Macro kAttribute{.takes_arguments = true};
    if (name == "__attribute__" && next == "(") return &kAttribute;
    const auto found = macros_.find(name);
    if (found == macros_.end() || active_.contains(name)) return nullptr;
    const Macro& macro = found->second[std::min(choice_, found->second.size() - 1)];
    if (!macro.takes_arguments && macro.body.size() == 1 && next == "*") return nullptr;
    has_later_choice_ |= choice_ + 1 < found->second.size();
    return macro.takes_arguments && next != "(" ? nullptr : &macro;
  }

  static Words ArgumentFor(const Macro& macro, size_t parameter, Words arguments) {
    const std::vector<Words> parts = PartsOf(arguments, ",");
    if (parameter >= parts.size()) return {};
    return macro.parameters[parameter] == "__VA_ARGS__"
               ? arguments.subspan(static_cast<size_t>(parts[parameter].data() - arguments.data()))
               : parts[parameter];
  }

  std::vector<std::string> Substituted(const Macro& macro, Words arguments) {
    std::vector<std::string> result;
    const std::vector<std::string>& body = macro.body;
    for (size_t i = 0; i < body.size(); ++i) {
      if (body[i] == "##") continue;
      const bool is_pasted = i > 0 && body[i - 1] == "##";
      std::vector<std::string> piece = {body[i]};
      const auto parameter =
          static_cast<size_t>(std::find(macro.parameters.begin(), macro.parameters.end(), body[i]) -
                              macro.parameters.begin());
      if (parameter < macro.parameters.size()) {
        const Words argument = ArgumentFor(macro, parameter, arguments);
        const bool is_kept = is_pasted || (i + 1 < body.size() && body[i + 1] == "##");
        piece = is_kept ? std::vector(argument.begin(), argument.end()) : Of(argument);
      }
      auto first = piece.begin();
      if (is_pasted && !piece.empty() && !result.empty() && IsName(result.back()))
        result.back() += *first++;
      result.insert(result.end(), first, piece.end());
    }
    is_cut_ |= (substituted_ += result.size()) > kMostSubstitutedWords;
    return result;
  }

  const Macros& macros_;
  size_t choice_, depth_ = 0, substituted_ = 0;
  std::set<std::string> active_;  // a macro is not expanded within itself
  bool is_cut_ = false, has_later_choice_ = false;
};

}  // namespace

bool ForEachExpansion(std::string_view source, std::string_view options,
                      const std::function<void(Words)>& take) {
  Macros macros;
  AddMacros(DefinesIn(options), macros);
  AddMacros(source, macros);
  std::vector<Token> tokens = Lex(source);
  std::erase_if(tokens, [](const Token& token) { return token.directive > 0; });
  const std::vector<std::string> words = WordsOf(tokens);
  for (size_t choice = 0; choice < kMostExpansions; ++choice) {
    Expansion expansion(macros, choice);
    const std::vector<std::string> expanded = expansion.Of(words);
    if (expansion.is_cut()) return false;
    take(expanded);
    if (!expansion.has_later_choice()) break;
  }
  return true;
}

}  // namespace clgate::clc
