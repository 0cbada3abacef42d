#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <span>
#include <string>

#include <httplib.h>

#include "base/result.h"

namespace ergoguard::http {

using Clock = std::chrono::steady_clock;

// A client's socket, with or without TLS. cpp-httplib's own streams time each read alone, so a client that sends a byte
// every few seconds keeps its thread for days. This one has a deadline for the whole of a request.
class Connection final : public httplib::Stream {
 public:
  // Owns `socket`, which must not block.
  explicit Connection(int socket) : socket_(socket) {}
  Connection(const Connection&) = delete;
  ~Connection() override;

  // Whether the client speaks or hangs up within `patience`. Once `interrupt` is readable, it has only a moment.
  bool awaitClient(Clock::duration patience, int interrupt);

  // Whether the client left without a byte, as a TCP probe does.
  bool hungUp() const;

  // From now on, all fails that is not done within `time`, and read() gives `headBytes` at most.
  void allow(Clock::duration time, std::size_t headBytes = 0);
  Clock::time_point deadline() const { return deadline_; }
  bool timedOut() const { return timedOut_; }
  bool headTooLarge() const { return headTooLarge_; }

  Result<void> handshake(SSL_CTX& context);
  bool readBody(std::span<char> body);

  // Closing a socket with unread bytes resets it, and the client loses the response. This reads them first.
  void linger();

  std::string peer() const;

  ssize_t read(char* bytes, std::size_t size) override;
  ssize_t write(const char* bytes, std::size_t size) override;
  int socket() const override { return socket_; }

  // A server asks for none of these.
  bool is_readable() const override { return !unread_.empty(); }
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  time_t duration() const override { return 0; }

 private:
  template <typename Call>
  ssize_t retry(short events, Call call);
  bool await(short events);
  ssize_t receive(std::span<char> into);
  std::size_t takeUnread(std::span<char> into);

  int socket_;
  std::unique_ptr<SSL, decltype(&SSL_free)> tls_{nullptr, SSL_free};
  std::array<char, 1024> buffer_{};  // cpp-httplib reads a request's head one byte at a time.
  std::span<char> unread_;
  Clock::time_point deadline_;
  std::size_t headBytesLeft_ = 0;
  bool timedOut_ = false;
  bool headTooLarge_ = false;
};

}  // namespace ergoguard::http
