#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/json_text.hpp"

namespace clgate {

// A value in a file that people write. It knows its place, so that every mistake is named by file
// and key. Each function throws a UsageError when the value is not of the kind that it needs.
class Node {
 public:
  Node(const Json& document, std::string file) : json_(&document), file_(std::move(file)) {}

  const Json& json() const { return *json_; }

  Node operator[](const std::string& key) const;
  std::optional<Node> Find(const std::string& key) const;
  void AllowKeys(const std::vector<std::string>& keys) const;

  std::vector<std::pair<std::string, Node>> Members() const;

  // A lone value counts as a list of one.
  std::vector<Node> Items() const;

  // Those of a key that may be left out.
  std::vector<std::pair<std::string, Node>> MembersOf(const std::string& key) const;
  std::vector<Node> ItemsOf(const std::string& key) const;

  const std::string& Text() const;
  bool Flag() const;

  [[noreturn]] void Fail(std::string_view fault) const;

  // "unknown key 'gloabl'; did you mean 'global'?"
  [[noreturn]] void FailUnknown(std::string_view kind, const std::string& word,
                                const std::vector<std::string>& known) const;

 private:
  Node Below(const Json& json, const std::string& step) const;

  const Json* json_;
  std::string file_;
  std::string path_;
};

}  // namespace clgate
