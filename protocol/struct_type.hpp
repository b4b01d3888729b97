#pragma once

#include <functional>

#include "io/json_node.hpp"
#include "protocol/element_type.hpp"

// Types as people write them in JSON.
namespace clgate {

// A scalar or a vector. Any other name fails `asking`.
ElementType RequireType(const Node& asking, const std::string& name,
                        std::vector<std::string> other_words = {});

// From an object such as { "id": "int", "weights": "float[3]", "at": { "x": "float" } }, laid out
// as OpenCL does. `text_of` reads a member's type. Throws a UsageError that names the node.
ElementType StructType(const Node& members, const std::function<std::string(const Node&)>& text_of);
// The reverse of its Name.
std::optional<ElementType> StructNamed(std::string_view name);

}  // namespace clgate
