#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace clgate {

// What the user typed.
struct Invocation {
  std::vector<std::string> words;            // up to `--`, with the program's name
  std::vector<std::string> suite_arguments;  // after `--`
};

// Starts each word that a published command has in place of a private one.
inline constexpr const char* kPlaceholder = "<fill in ";

// Ends a command whose help was asked for.
struct HelpShown {};

// One command's options. It keeps CLI11, which is slow to compile, out of the commands' files.
// A name without dashes is a positional argument, and one that ends in "!" is required.
class CommandLine {
 public:
  using Reader = std::function<void(const std::string&)>;

  CommandLine(const std::string& name, const std::string& purpose, Invocation invocation);
  ~CommandLine();

  const Invocation& invocation() const { return invocation_; }

  // Where an option is given twice, the last counts.
  void Add(const std::string& name, const std::string& help, const Reader& read);
  template <typename Text>
  void AddText(const std::string& name, const std::string& help, Text& text) {
    Add(name, help, [&text](const std::string& word) { text = word; });
  }
  // `parse` takes the text, and the option's name for its message.
  template <typename Value, typename Parse>
  void AddParsed(const std::string& name, const std::string& help, Value& value, Parse parse) {
    Add(name, help, [name, &value, parse](const std::string& text) { value = parse(text, name); });
  }
  void AddCount(const std::string& name, const std::string& help, std::optional<int>& count);
  void AddFlag(const std::string& name, const std::string& help, bool& is_given);
  void AddFlag(const std::string& name, const std::string& help,
               const std::function<void()>& when_given);

  // `read` gets each value. `count` is how many follow the option's name each time.
  void AddList(const std::string& name, const std::string& help, const Reader& read, int count = 1);
  void AddTexts(const std::string& name, const std::string& help, std::vector<std::string>& texts);

  // For a command that runs a suite: the words after `--`.
  std::vector<std::string> TakeSuiteArguments();

  void ExplainExitCodes(const std::string& text);

  // Calls the readers. Throws UsageError or HelpShown.
  void Parse();

 private:
  std::unique_ptr<CLI::App> app_;
  Invocation invocation_;
  size_t name_words_;
  bool runs_suite_ = false;
  std::string exit_codes_;
};

struct CommandName {
  std::string group;  // its heading in the help
  std::string name;   // one word or two
  std::string purpose;
};

// Answers words that start with no command: with the help, the version or a UsageError.
void AnswerWithoutCommand(const std::vector<CommandName>& commands, const Invocation& invocation);

}  // namespace clgate
