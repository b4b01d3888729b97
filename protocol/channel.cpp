#include "protocol/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>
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
    const ssize_t count = Read(block);
    is_closed_ = count <= 0;
    if (is_closed_) return std::nullopt;
    received_.append(block.data(), static_cast<size_t>(count));
  }
  const size_t end = received_.find('\n');
  Json message = Json::parse(std::string_view{received_}.substr(0, end));
  received_.erase(0, end + 1);
  return message;
}

ssize_t Channel::Read(std::span<char> block) {
  iovec data{block.data(), block.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(ucred))> control{};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  const ssize_t count = recvmsg(socket_, &message, 0);
  const cmsghdr* header = CMSG_FIRSTHDR(&message);
  if (count > 0 && header != nullptr && header->cmsg_type == SCM_CREDENTIALS) {
    ucred credentials{};
    std::memcpy(&credentials, CMSG_DATA(header), sizeof(credentials));
    sender_ = credentials.pid;
  }
  return count;
}

}  // namespace clgate::worker
