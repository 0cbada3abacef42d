#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <openssl/ssl.h>

#include "base/result.h"
#include "http/memory_budget.h"

namespace ergoguard::http {

// A client's socket, with or without TLS. It adds up the time for which the client keeps it waiting, so one that sends
// a byte now and then is as slow as one that is silent. For one thread, but for waitingSince() and evict().
class Connection {
 public:
  enum class Fault { None, TimedOut, InTheWay };

  // Owns `socket`, which must not block.
  explicit Connection(int socket);
  Connection(const Connection&) = delete;
  ~Connection();

  // Whether the client speaks or hangs up within `patience`. Once `interrupt` is readable, it has only a moment.
  bool awaitClient(Clock::duration patience, int interrupt);

  // Whether the client left without a byte, as a TCP probe does.
  bool hungUp() const;
  // Whether it has closed its side, with or without bytes unread.
  bool hasLeft() const;

  // From now on the client may keep it waiting for `time` in all, and not once `loan` is recalled.
  void allow(Clock::duration time, const Loan* loan = nullptr);
  Fault fault() const { return fault_; }

  Result<void> handshake(SSL_CTX& context);

  // The bytes up to and with `end`, valid until the next call. Those that came if it is not within the first `most`, or
  // the client stops.
  std::string_view readThrough(std::string_view end, std::size_t most);
  bool read(std::span<char> into);
  bool write(std::string_view bytes);

  // Closing a socket with unread bytes resets it, and the client loses the response. This reads them first.
  void linger();

  const std::string& peer() const { return peer_; }

  // When the client would have stopped, had all its delays been one. The far future while it is not waited for.
  Clock::time_point waitingSince() const { return waitingSince_; }
  void evict();

 private:
  template <typename Call>
  ssize_t retry(short events, Call call);
  bool await(short events);
  bool announcesLargeHello();
  ssize_t receive(std::span<char> into);

  const int socket_;
  const std::string peer_;
  std::unique_ptr<SSL, decltype(&SSL_free)> tls_{nullptr, SSL_free};
  std::string buffer_;
  std::string_view unread_;  // In `buffer_`.
  Clock::duration allowed_{};
  Clock::duration waited_{};
  const Loan* loan_ = nullptr;
  std::atomic<Clock::time_point> waitingSince_ = Clock::time_point::max();
  std::atomic<Fault> fault_ = Fault::None;
};

}  // namespace ergoguard::http
