#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>

#include "io/json_text.hpp"
#include "io/quantity.hpp"

namespace clgate::worker {

// One JSON object to a line, on a socket of its own, so that a kernel's printf cannot disturb it.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  // A peer that has gone shows at the next Receive.
  void Send(const Json& message) const;

  // Nothing when the peer has gone, or when `patience` ran out or a signal came first.
  std::optional<Json> Receive(Seconds patience);

  bool is_closed() const { return is_closed_; }

  // The process that wrote last, if the socket has SO_PASSCRED. Otherwise 0.
  pid_t sender() const { return sender_; }

 private:
  ssize_t Read(std::span<char> block);

  int socket_;
  pid_t sender_ = 0;
  bool is_closed_ = false;
  std::string received_;
};

}  // namespace clgate::worker
