#include "gate/commands/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <utility>

#include "gate/suites/interrupt.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

constexpr const char* kExitCodes =
    "Exit codes: 0 pass, 1 regression, 2 bad usage or input, 3 broken, 4 undecided.";
constexpr uint64_t kLargestCount = 100'000;

template <typename Value>
CLI::Option* AddOption(CLI::App& app, const std::string& name, const std::string& help,
                       const std::function<void(const Value&)>& read) {
  return app.add_option_function<Value>(name.substr(0, name.find('!')), read, help)
      ->required(name.ends_with('!'));
}

[[noreturn]] void AnswerParseError(const CLI::App& app, const CLI::ParseError& error) {
  if (error.get_exit_code() != 0) throw UsageError(std::string(error.what()) + "; see --help");
  app.exit(error);
  throw HelpShown();
}

}  // namespace

CommandLine::CommandLine(const std::string& name, const std::string& purpose, Invocation invocation)
    : app_(std::make_unique<CLI::App>(purpose, "clgate " + name)),
      invocation_(std::move(invocation)),
      name_words_(1 + Split(name, ' ').size()),
      exit_codes_(kExitCodes) {
  app_->option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

CommandLine::~CommandLine() = default;

void CommandLine::Add(const std::string& name, const std::string& help, const Reader& read) {
  AddOption(*app_, name, help, read);
}

void CommandLine::AddCount(const std::string& name, const std::string& help,
                           std::optional<int>& count) {
  Add(name, help, [name, &count](const std::string& text) {
    const uint64_t number = ParseCount(text).value_or(0);
    if (number == 0 || number > kLargestCount)
      throw UsageError(
          fmt::format("{}: '{}' is not a count from 1 to {}", name, text, kLargestCount));
    count = static_cast<int>(number);
  });
}

void CommandLine::AddFlag(const std::string& name, const std::string& help, bool& is_given) {
  app_->add_flag(name, is_given, help);
}

void CommandLine::AddFlag(const std::string& name, const std::string& help,
                          const std::function<void()>& when_given) {
  app_->add_flag_callback(name, when_given, help);
}

void CommandLine::AddList(const std::string& name, const std::string& help, const Reader& read,
                          int count) {
  CLI::Option* option = AddOption<std::vector<std::string>>(
      *app_, name, help, [read](const auto& values) { std::ranges::for_each(values, read); });
  if (name.starts_with('-')) option->allow_extra_args(false);
  count == 1 ? option->take_all() : option->expected(count);
}

void CommandLine::AddTexts(const std::string& name, const std::string& help,
                           std::vector<std::string>& texts) {
  AddList(name, help, [&texts](const std::string& text) { texts.push_back(text); });
}

std::vector<std::string> CommandLine::TakeSuiteArguments() {
  runs_suite_ = true;
  DeferInterrupts();  // before the command makes its first temporary folder
  return invocation_.suite_arguments;
}

void CommandLine::ExplainExitCodes(const std::string& text) { exit_codes_ = "Exit codes: " + text; }

void CommandLine::Parse() {
  app_->footer((runs_suite_ ? "Words after -- go to the suite.\n" : "") + exit_codes_);
  const std::vector<std::string>& words = invocation_.words;
  for (const std::vector<std::string>& part : {words, invocation_.suite_arguments}) {
    for (const std::string& word : part) {
      if (word.find(kPlaceholder) != std::string::npos)
        throw UsageError(fmt::format("'{}' is a placeholder: put the real text there", word));
    }
  }
  try {
    app_->parse(ForParser({words.begin() + static_cast<ptrdiff_t>(name_words_), words.end()}));
  } catch (const CLI::ExtrasError&) {
    throw UsageError(
        fmt::format("unknown argument '{}'. A suite's own flags go after --; see --help",
                    app_->remaining().front()));
  } catch (const CLI::ParseError& error) {
    AnswerParseError(*app_, error);
  }
  if (!invocation_.suite_arguments.empty() && !runs_suite_)
    throw UsageError("this command runs no suite, so it takes no words after --");
}

void AnswerWithoutCommand(const std::vector<CommandName>& commands, const Invocation& invocation) {
  CLI::App app("A performance regression gate for OpenCL.", "clgate");
  app.set_version_flag("--version", "clgate " CLGATE_VERSION);
  std::string list, heading;
  for (const auto& [group, name, purpose] : commands) {
    if (std::exchange(heading, group) != group) list += fmt::format("\n{}:\n", group);
    list += fmt::format("  {:<16}{}\n", name, purpose);
  }
  app.footer(list.substr(1) + "\nEach command has a --help of its own.\n" + kExitCodes)
      ->allow_extras();
  try {
    app.parse(ForParser({invocation.words.begin() + 1, invocation.words.end()}));
  } catch (const CLI::ParseError& error) {
    AnswerParseError(app, error);
  }
  if (app.remaining().empty()) throw UsageError("a command is required; see --help");
  const std::string first = app.remaining().front();
  std::string choices;
  for (const CommandName& command : commands) {
    if (command.name.starts_with(first + ' ')) choices += "'" + command.name + "', ";
  }
  if (!choices.empty()) throw UsageError(fmt::format("write {}or --help", choices));
  throw UsageError(fmt::format("unknown command '{}'; see --help", first));
}

}  // namespace clgate
