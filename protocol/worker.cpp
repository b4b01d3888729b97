#include "protocol/worker.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <nlohmann/json.hpp>

namespace clgate::worker {

void Channel::Send(const Json& message) const {
  const std::string line = JsonLine(message) + '\n';
  for (size_t sent = 0; sent < line.size();) {
    const ssize_t count = send(socket_, line.data() + sent, line.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) sent += static_cast<size_t>(count);
  }
}

std::optional<Json> Channel::Receive(Seconds patience) {
  while (received_.find('\n') == std::string::npos) {
    pollfd waiting{.fd = socket_, .events = POLLIN, .revents = 0};
    if (poll(&waiting, 1, static_cast<int>(patience.count() * 1000)) <= 0) return std::nullopt;
    std::array<char, 4096> block{};
    const ssize_t count = read(socket_, block.data(), block.size());
    is_closed_ = count <= 0;
    if (is_closed_) return std::nullopt;
    received_.append(block.data(), static_cast<size_t>(count));
  }
  const size_t end = received_.find('\n');
  Json message = Json::parse(std::string_view{received_}.substr(0, end));
  received_.erase(0, end + 1);
  return message;
}

}  // namespace clgate::worker
