#include <fmt/format.h>

#include <boost/property_tree/xml_parser.hpp>
#include <map>
#include <sstream>

#include "gate/outputs/outputs.hpp"
#include "gate/outputs/phrases.hpp"
#include "io/json_text.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

using Element = boost::property_tree::ptree;

// XML cannot hold control characters, even escaped.
std::string XmlText(std::string_view text) { return ValidUtf8(Printable(text)); }

// The element that marks a test as not passed, or "".
std::string MarkOf(Status status, bool undecided_passes) {
  if (status == Status::kSlower) return "failure";
  if (status == Status::kSkipped || (status == Status::kUndecided && undecided_passes)) {
    return "skipped";
  }
  return CountsAs(status) == ExitCode::kPass ? "" : "error";
}

std::string MessageOf(const CaseVerdict& row, const Cells& cells) {
  std::string message(StatusWord(row));
  if (row.is_identical) {
    message +=
        row.next ? ": identical, and run once, in " + cells.next : ": identical, and not run";
  } else if (row.change) {
    message += fmt::format(": {} to {}, {}", cells.base, cells.next, cells.change);
  }
  if (row.interval) message += fmt::format(" ({})", cells.interval);
  return cells.reason.empty() ? message : message + ": " + cells.reason;
}

// GitLab shows this, and not the message.
std::string TextOf(const CaseVerdict& row, const Cells& cells) {
  const std::string message = MessageOf(row, cells);
  std::string text;
  for (const std::string_view line : Split(message, '\n')) text += XmlText(line) + '\n';
  for (const Cause& cause : row.comments.why) {
    if (cause.kind != Cause::Kind::kUnknown) text += "- " + XmlText(cause.text) + '\n';
  }
  if (!row.comments.rerun.empty())
    text += "To rerun it: " + XmlText(row.comments.rerun.published) + '\n';
  if (!row.comments.accept.empty())
    text += "To accept it: " + XmlText(row.comments.accept.published) + '\n';
  return text;
}

Element& AddTest(Element& suite, std::string_view family, std::string_view name) {
  Element& test = suite.add("testcase", "");
  test.put("<xmlattr>.classname", XmlText(family));
  test.put("<xmlattr>.name", XmlText(name));
  return test;
}

}  // namespace

std::string JunitText(const Verdict& verdict, bool undecided_passes) {
  Element document;
  Element& suite = document.add("testsuites.testsuite", "");
  suite.put("<xmlattr>.name", "clgate");
  std::map<std::string, size_t> marks = {{"error", verdict->faults.size()}};
  for (const std::string& fault : verdict->faults) {
    AddTest(suite, "clgate", fault)
        .put("error", XmlText(fault))
        .put("<xmlattr>.message", XmlText(fault));
  }
  for (const CaseVerdict& row : verdict->cases) {
    const Cells cells(row, verdict);
    Element& test = AddTest(suite, FamilyOf(row.name), cells.name);
    const std::string mark = MarkOf(row.status, undecided_passes && !row.lacks_base);
    if (mark.empty()) {
      test.put("system-out", XmlText(MessageOf(row, cells)));
      continue;
    }
    ++marks[mark];
    test.put(mark, TextOf(row, cells)).put("<xmlattr>.message", XmlText(MessageOf(row, cells)));
  }
  suite.put("<xmlattr>.tests", verdict->cases.size() + verdict->faults.size());
  suite.put("<xmlattr>.failures", marks["failure"]);
  suite.put("<xmlattr>.errors", marks["error"]);
  suite.put("<xmlattr>.skipped", marks["skipped"]);
  std::ostringstream text;
  write_xml(text, document, boost::property_tree::xml_writer_make_settings<std::string>(' ', 2));
  return text.str();
}

}  // namespace clgate
