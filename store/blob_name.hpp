#pragma once

#include <string>
#include <string_view>

namespace clgate {

// Names a recording's data or program by its content: XXH3-128, as 32 hexadecimal digits.
std::string BlobName(std::string_view content);

}  // namespace clgate
