#pragma once

#include <string>
#include <vector>

namespace clgate {

// Appends `items` to the list that the top object of `text` has under `key`, and makes the list if
// there is none. All else stays as it is, comments too. `text` is a valid object, and the items are
// JSON on one line.
std::string WithItemsAppended(std::string text, const std::string& key,
                              const std::vector<std::string>& items);

}  // namespace clgate
