#include "gate/measure/vectorizer_remarks.hpp"

namespace clgate {

// For each loop, LLVM gives any number of remarks with a colon and a reason, and then mostly one
// without. Each remark starts with "<unknown>", and PoCL 3 prints nothing between them.
ScalarLoops ScalarLoopsIn(std::string_view remarks) {
  constexpr std::string_view kNotDone = "loop not vectorized";
  ScalarLoops loops;
  bool follows_reason = false;
  for (size_t at = remarks.find(kNotDone); at != std::string_view::npos;
       at = remarks.find(kNotDone, at + 1)) {
    if (!follows_reason) ++loops.count;
    const std::string_view rest = remarks.substr(at + kNotDone.size());
    follows_reason = rest.starts_with(": ");
    if (follows_reason && loops.first_reason.empty())
      loops.first_reason = rest.substr(0, rest.find_first_of("<\n")).substr(2);
  }
  return loops;
}

}  // namespace clgate
