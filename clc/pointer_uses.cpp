#include "clc/pointer_uses.hpp"

#include <algorithm>

#include "clc/syntax.hpp"

namespace clgate::clc {
namespace {

constexpr size_t kDeepestExpression = 500;
constexpr ValueKinds kNumber{.is_number = true};

// What is known of an expression or a variable.
struct Value {
  ValueKinds kinds = {};
  std::set<std::string> pointees = {};  // the types as which it points into the memory
  bool is_element = false;              // of the memory, and then of those types
  std::string variable = {};            // that it is part of, or points into

  void operator|=(const Value& more) {
    kinds |= more.kinds;
    pointees.insert(more.pointees.begin(), more.pointees.end());
    is_element |= more.is_element;
    if (variable.empty()) variable = more.variable;
  }
  bool operator==(const Value&) const = default;
  bool is_pointer() const { return !pointees.empty() && !is_element; }
};

bool Mentions(const std::string& name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

// Whether a literal sets or clears only a float's sign or exponent, as 0x7FFFFFFF and 0x00100000
// do.
bool IsFloatMask(std::string word) {
  while (word.size() > 1 && Mentions("uUlL", {{&word.back(), 1}})) word.pop_back();
  std::ranges::replace(word, 'F', 'f');
  const bool is_word = word.starts_with("0x") && word.size() >= std::size("0x1234567");
  return word == "0" ||
         (is_word && (word.ends_with("00000") || (word.ends_with("fffff") && word[2] >= '7')));
}

bool IsFloatMask(Words words) { return words.size() == 1 && IsFloatMask(words[0]); }

// Whether this operator leaves a float's bits a float's, given such bits or a mask.
bool KeepsFloatBits(std::string_view sign, Words right) {
  return IsOneOf(sign, {"&", "|", "^"}) || (IsOneOf(sign, {"+", "-"}) && IsFloatMask(right));
}

// Whether a built-in function returns this argument as it is, or what that points to.
bool Returns(const std::string& function, size_t argument) {
  if (Mentions(function, {"select", "shuffle2"})) return argument < 2;
  if (function.starts_with("vload")) return argument == 1;
  return argument == 0 &&
         Mentions(function, {"load", "shuffle", "broadcast", "swizzle", "lane", "dpp", "atom"});
}

ValueKinds InAnyLane(const ValueKinds& kinds) {
  return {kinds.is_number, kinds.hides_integer || kinds.hides_integer_in_w};
}

ValueKinds InLastLane(const ValueKinds& kinds) {
  return {kinds.is_number, false, InAnyLane(kinds).hides_integer};
}

// Follows a pointer, and the values that are stored through it, through all the functions that a
// kernel calls. The order of statements does not count: a variable holds all that it is ever given.
class PointerTracer {
 public:
  explicit PointerTracer(const Functions& functions) : functions_(functions) {}

  PointerUses Run(const std::string& kernel, const std::string& parameter) {
    for (auto [entry, end] = functions_.by_name.equal_range(kernel); entry != end; ++entry) {
      Variables& variables = scopes_[&entry->second];
      for (const Declaration& own : entry->second.parameters) variables[own.name] = {kNumber};
      variables[parameter] = {kNumber, {""}};
    }
    for (std::map<const Function*, Variables> known; known != scopes_;) {
      known = scopes_;
      for (const auto& [function, variables] : known) Trace(*function);
    }
    return uses_;
  }

 private:
  using Variables = std::map<std::string, Value>;
  static constexpr const char* kResult = "return";  // among a function's variables

  void Trace(const Function& function) {
    function_ = &function;
    for (const Words statement : StatementsIn(function.body)) {
      if (!statement.empty() && statement[0] == kResult) {
        Give(kResult, Evaluate(statement.subspan(1)));
      } else {
        Evaluate(statement);
      }
    }
  }

  void Give(const std::string& variable, const Value& value) {
    if (!variable.empty()) scopes_[function_][variable] |= Copied(value, {});
  }

  // As a variable that is declared so gets it. An array in the memory becomes a pointer.
  Value Copied(const Value& value, const Declaration& declared) {
    if (value.pointees.empty() || (value.is_element && !declared.is_pointer)) return {value.kinds};
    if (declared.type.empty()) return {value.kinds, value.pointees};
    if (declared.is_pointer && !IsOneOf(declared.type, {"char", "uchar", "void"}))
      uses_.types.insert(declared.type);
    return {value.kinds, {declared.type}};
  }

  void Store(const Value& target, const ValueKinds& kinds) {
    Give(target.variable, {kinds});
    if (!target.is_element) return;
    for (const std::string& type : target.pointees) uses_.stores[type] |= kinds;
  }

  Value ElementOf(Value pointer, bool is_accessed) {
    pointer.is_element = !pointer.pointees.empty();
    if (pointer.is_element)
      pointer.kinds.is_number = !std::ranges::all_of(pointer.pointees, IsIntegerType);
    if (is_accessed) uses_.types.insert(pointer.pointees.begin(), pointer.pointees.end());
    return pointer;
  }

  // An element whose address alone is taken is not accessed.
  Value Evaluate(Words words, bool is_accessed = true) {
    if (words.empty()) return {};
    if (depth_ == kDeepestExpression) {
      uses_.stores[""].hides_integer = true;
      return {};
    }
    ++depth_;
    Value value;
    for (const Words part : PartsOf(words, ","))
      value |= AssignmentIn(part) < part.size() ? Assign(part) : Choose(part, is_accessed);
    --depth_;
    return value;
  }

  Value Assign(Words words) {
    const size_t sign = AssignmentIn(words);
    const Words left = words.first(sign);
    Value value = Evaluate(words.subspan(sign + 1));
    if (const std::string& own = words[sign]; own != "=") {
      const bool keeps_bits =
          KeepsFloatBits(own.substr(0, own.size() - 1), words.subspan(sign + 1));
      value = {{.is_number = value.kinds.is_number || !keeps_bits}};
    }
    if (left.size() > 1 && IsName(left[0]) && (IsName(left[1]) || left[1] == "*")) {
      const Declaration declared = Declaration::In(left);
      Give(declared.name, Copied(value, declared));
      return value;
    }
    const bool sets_w = left.size() > 2 && IsOneOf(left.back(), {"w", "s3"});
    const Value target = Evaluate(left);
    Store(target, sets_w ? InLastLane(value.kinds) : value.kinds);
    Give(target.variable, {{}, value.pointees, value.is_element});
    return value;
  }

  // Either branch of "a ? b : c".
  Value Choose(Words words, bool is_accessed) {
    Value value;
    const std::vector<Words> branches = PartsOf(words, ":");
    for (const Words branch : branches) {
      const std::vector<Words> parts = PartsOf(branch, "?");
      for (const Words& part : parts) {
        const Value own = Operate(part, is_accessed);
        if (&part == &parts.back()) value |= own;
      }
    }
    return value;
  }

  Value Operate(Words words, bool is_accessed) {
    const auto [operands, operators] = Operation::In(words);
    if (operators.empty()) return Unary(words, is_accessed);
    Value result;
    for (size_t i = 0; i < operators.size(); ++i)
      result.kinds.is_number |= !KeepsFloatBits(operators[i], operands[i + 1]);
    size_t pointers = 0;
    for (const Words operand : operands) {
      const Value value = Unary(operand, /*is_accessed=*/true);
      result.kinds.is_number |= value.kinds.is_number;
      if (!value.is_pointer()) continue;
      ++pointers;
      result.pointees = value.pointees;
    }
    // A comparison or a difference of pointers is none.
    const auto compares = [](std::string_view sign) {
      return IsOneOf(sign, {"<", ">", "<=", ">=", "==", "!=", "&&", "||"});
    };
    if (pointers > 1 || std::ranges::any_of(operators, compares)) result.pointees.clear();
    return result;
  }

  Value Unary(Words words, bool is_accessed) {
    if (words.empty()) return {};
    if (StartsWithCast(words)) return Cast(words);
    const Words rest = words.subspan(1);
    if (words[0] == "*") return ElementOf(Evaluate(rest), is_accessed);
    if (words[0] == "&") {
      Value address = Evaluate(rest, /*is_accessed=*/false);
      address.is_element = false;
      return address;
    }
    if (!IsOneOf(words[0], {"++", "--", "-", "+", "!", "~"})) return Postfix(words, is_accessed);
    Value operand = Evaluate(rest);
    if (words[0].size() == 1) return {kNumber};
    Store(operand, kNumber);
    return operand;
  }

  Value Cast(Words words) {
    Declaration to = Declaration::In(Within(words, 0));
    if (!to.is_pointer) to.type = to.name;
    const Words operand = words.subspan(ClosingOf(words, 0) + 1);
    if (const std::vector<Words> lanes = PartsOf(Within(operand, 0), ",");
        to.type == "float4" && lanes.size() > 1 && !lanes.back().empty() &&
        lanes.back()[0] == "as_float") {
      ValueKinds kinds;
      for (const Words& lane : lanes)
        kinds |= (&lane == &lanes.back() ? InLastLane : InAnyLane)(Evaluate(lane).kinds);
      return {kinds};
    }
    const Value from = Evaluate(operand);
    Value value = Copied(from, to);
    value.kinds = InAnyLane(value.kinds);
    if (!to.is_pointer) return value;
    // As in "*(float*)&index" and "*(uint*)&sum". Local memory, too, holds only what is put there.
    value.variable = from.variable;
    if (function_->integers.contains(from.variable)) {
      value.kinds.hides_integer |= !IsIntegerType(to.type) && from.kinds.is_number;
    } else if (operand[0] == "&" || Mentions(words[1], {"local"})) {
      value.kinds.is_number = !IsIntegerType(to.type) || value.kinds.hides_integer;
    }
    return value;
  }

  Value Postfix(Words words, bool is_accessed) {
    const bool is_call = words.size() > 1 && IsName(words[0]) && words[1] == "(";
    size_t at = ClosingOf(words, is_call ? 1 : 0) + 1;
    Value value = is_call  ? Call(words[0], PartsOf(Within(words, 1), ","))
                  : at > 1 ? Evaluate(Within(words, 0), is_accessed)
                           : Named(words[0]);
    for (; at < words.size(); at = ClosingOf(words, at) + 1) {
      const std::string& word = words[at];
      if (word == "[") Evaluate(Within(words, at));
      if (word == "[" || word == "->") value = ElementOf(value, is_accessed);
      if (word == "++" || word == "--") Store(value, kNumber);
      // Which member of a union was written last is unknown.
      if (IsName(word) && function_->unions.contains(value.variable))
        value.kinds = {.is_number = false, .hides_integer = true};
      if (!IsName(word)) continue;
      if (word.find_first_not_of("xyzs012") == std::string::npos)
        value.kinds.hides_integer_in_w = false;
      value.kinds = InAnyLane(value.kinds);
    }
    return value;
  }

  Value Named(const std::string& word) {
    if (!IsName(word)) return {{.is_number = !IsFloatMask(word)}};
    const Variables& variables = scopes_[function_];
    Value value = variables.contains(word) ? variables.at(word) : Value{kNumber};
    value.variable = word;
    return value;
  }

  Value Call(const std::string& name, const std::vector<Words>& expressions) {
    if (IsOneOf(name, {"sizeof", "vec_step", "__typeof__"})) return {kNumber};
    std::vector<Value> arguments;
    arguments.reserve(expressions.size());
    for (const Words expression : expressions) arguments.push_back(Evaluate(expression));
    if (!functions_.by_name.contains(name)) return CallBuiltIn(name, arguments);
    Value result;
    for (auto [entry, end] = functions_.by_name.equal_range(name); entry != end; ++entry) {
      const std::vector<Declaration>& parameters = entry->second.parameters;
      Variables& variables = scopes_[&entry->second];
      for (size_t i = 0; i < std::min(arguments.size(), parameters.size()); ++i) {
        Value& parameter = variables[parameters[i].name];
        parameter |= Copied(arguments[i], parameters[i]);
        if (parameters[i].is_pointer) Give(arguments[i].variable, {parameter.kinds});
      }
      result |= variables[kResult];
    }
    return result;
  }

  Value CallBuiltIn(const std::string& name, const std::vector<Value>& arguments) {
    const auto kinds_of = [&](size_t i) {
      return i < arguments.size() ? InAnyLane(arguments[i].kinds) : kNumber;
    };
    if (name.starts_with("as_")) {
      if (!IsFloatingType(name.substr(3))) return {{.is_number = kinds_of(0).hides_integer}};
      return {{.is_number = true, .hides_integer = kinds_of(0).is_number}};
    }
    const bool is_atomic = name.starts_with("atom");
    const bool only_reads = Mentions(name, {"load", "prefetch"});
    const size_t source = is_atomic ? (Mentions(name, {"cmpxchg", "compare"}) ? 2 : 1)
                                    : (name.starts_with("async") ? 1 : 0);
    const bool stores = is_atomic || Mentions(name, {"vstore", "async"});
    const size_t target = name.starts_with("vstore") ? 2 : 0;
    ValueKinds result{.is_number = !Returns(name, 0) && !Returns(name, 1)};
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (Returns(name, i)) result |= kinds_of(i);
      const bool is_target = stores && i == target;
      if (!arguments[i].is_pointer() && !is_target) continue;
      const Value element = ElementOf(arguments[i], /*is_accessed=*/true);
      if (is_atomic && is_target) result.is_number = element.kinds.is_number;
      if (!only_reads && (is_target || !stores))
        Store(element, stores ? kinds_of(source) : kNumber);
    }
    return {result};
  }

  const Functions& functions_;
  std::map<const Function*, Variables> scopes_;  // of the functions that are reached
  const Function* function_ = nullptr;           // the current one
  size_t depth_ = 0;
  PointerUses uses_;
};

}  // namespace

PointerUses UsesOfPointer(const Functions& functions, const std::string& kernel,
                          const std::string& parameter) {
  if (!functions.is_complete) return {.stores = {{"", {.hides_integer = true}}}};
  return PointerTracer(functions).Run(kernel, parameter);
}

}  // namespace clgate::clc
