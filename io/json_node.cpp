#include "io/json_node.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

size_t EditDistance(const std::string& from, const std::string& to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

Node Node::operator[](const std::string& key) const {
  const std::optional<Node> value = Find(key);
  if (!value) Fail(fmt::format("the key '{}' is missing", key));
  return *value;
}

std::optional<Node> Node::Find(const std::string& key) const {
  if (!json().is_object()) Fail("expected an object in { }");
  if (!json().contains(key)) return std::nullopt;
  return Below(json()[key], path_.empty() ? key : "." + key);
}

void Node::AllowKeys(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : Members()) {
    if (std::ranges::count(keys, key) == 0) FailUnknown("key", key, keys);
  }
}

std::vector<std::pair<std::string, Node>> Node::Members() const {
  if (!json().is_object()) Fail("expected an object in { }");
  std::vector<std::pair<std::string, Node>> members;
  for (const auto& entry : json().items()) members.emplace_back(entry.key(), (*this)[entry.key()]);
  return members;
}

std::vector<Node> Node::Items() const {
  if (!json().is_array()) return {*this};
  std::vector<Node> items;
  for (const Json& item : json()) items.push_back(Below(item, fmt::format("[{}]", items.size())));
  return items;
}

std::vector<std::pair<std::string, Node>> Node::MembersOf(const std::string& key) const {
  if (const std::optional<Node> object = Find(key)) return object->Members();
  return {};
}

std::vector<Node> Node::ItemsOf(const std::string& key) const {
  if (const std::optional<Node> list = Find(key)) return list->Items();
  return {};
}

const std::string& Node::Text() const {
  if (!json().is_string()) Fail("expected text in quotes");
  return json().get_ref<const std::string&>();
}

bool Node::Flag() const {
  if (!json().is_boolean()) Fail("expected true or false");
  return json();
}

void Node::Fail(std::string_view fault) const {
  throw UsageError(
      Printable(fmt::format("{}: {}{}{}", file_, path_, path_.empty() ? "" : ": ", fault)));
}

void Node::FailUnknown(std::string_view kind, const std::string& word,
                       const std::vector<std::string>& known) const {
  if (known.empty()) Fail(fmt::format("unknown {} '{}'; there are none", kind, word));
  const auto distance = [&](const std::string& other) {
    return EditDistance(Lowercase(word), Lowercase(other));
  };
  const std::string nearest = std::ranges::min(known, {}, distance);
  const bool is_near = 2 * distance(nearest) <= word.size();
  Fail(fmt::format("unknown {} '{}'; did you mean '{}'?{}", kind, word, nearest,
                   is_near ? "" : fmt::format(" There are: {}", fmt::join(known, ", "))));
}

Node Node::Below(const Json& json, const std::string& step) const {
  Node below(json, file_);
  below.path_ = path_ + step;
  return below;
}

}  // namespace clgate
