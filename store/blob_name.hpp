#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace clgate {

// Names a recording's data or program by its content: XXH3-128, as 32 hexadecimal digits.
std::string BlobName(std::string_view content);

// The same for content that comes in parts.
class BlobNamer {
 public:
  BlobNamer();
  void Add(std::string_view part);
  std::string Name() const;

 private:
  std::shared_ptr<void> state_;
};

}  // namespace clgate
