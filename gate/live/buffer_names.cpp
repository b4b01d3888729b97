#include "gate/live/buffer_names.hpp"

#include <algorithm>

namespace clgate {

worker::BaseNames MatchBuffers(std::vector<worker::BufferFacts> base,
                               std::vector<worker::BufferFacts> next) {
  using worker::BufferFacts;
  worker::BaseNames names;
  const auto match = [&](auto go_together) {
    std::erase_if(next, [&](const BufferFacts& buffer) {
      const auto found = std::ranges::find_if(base, [&](const BufferFacts& old) {
        return old.shape == buffer.shape && go_together(old, buffer);
      });
      if (found == base.end()) return false;
      if (found->name != buffer.name) names[buffer.name] = found->name;
      base.erase(found);
      return true;
    });
  };
  match([](const BufferFacts& a, const BufferFacts& b) { return a.name == b.name; });
  match([](const BufferFacts& a, const BufferFacts& b) { return a.is_checked == b.is_checked; });
  match([](const BufferFacts&, const BufferFacts&) { return true; });
  return names;
}

}  // namespace clgate
