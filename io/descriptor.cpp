#include "io/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

namespace clgate {

int RequireSuccess(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::OfUnnamedFile() {
  std::string name = std::filesystem::temp_directory_path() / "clgate-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC), "cannot create a temporary file");
  unlink(name.c_str());
  return file;
}

std::filesystem::path Descriptor::path() const {
  return "/proc/self/fd/" + std::to_string(number_);
}

}  // namespace clgate
