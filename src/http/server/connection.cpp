#include "http/server/connection.h"

#include <algorithm>

#include <poll.h>

#include "http/server/tls.h"

namespace ergoguard::http {
namespace {

// Whether any of `watched` is ready before `deadline`.
bool pollUntil(std::span<pollfd> watched, Clock::time_point deadline) {
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) return false;
    const int ready = poll(watched.data(), watched.size(), static_cast<int>(left));
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

}  // namespace

Connection::~Connection() {
  if (tls_ && SSL_is_init_finished(tls_.get()) == 1) SSL_shutdown(tls_.get());
  ::close(socket_);
}

bool Connection::awaitClient(Clock::duration patience, int interrupt) {
  if (!unread_.empty() || (tls_ && SSL_has_pending(tls_.get()) == 1)) return true;
  // A client that has only just been answered may be sending its next review, and would lose it.
  constexpr Clock::duration kGrace = std::chrono::milliseconds(250);
  const Clock::time_point start = Clock::now();
  std::array<pollfd, 2> watched = {{{socket_, POLLIN, 0}, {interrupt, POLLIN, 0}}};
  if (pollUntil(std::span(watched).first(1), start + std::min(kGrace, patience))) return true;
  return pollUntil(watched, start + patience) && watched[0].revents != 0;
}

bool Connection::hungUp() const {
  char first = 0;
  return recv(socket_, &first, 1, MSG_PEEK) <= 0;
}

void Connection::allow(Clock::duration time, std::size_t headBytes) {
  deadline_ = Clock::now() + time;
  headBytesLeft_ = headBytes;
}

bool Connection::await(short events) {
  std::array<pollfd, 1> watched = {{{socket_, events, 0}}};
  timedOut_ = timedOut_ || !pollUntil(watched, deadline_);
  return !timedOut_;
}

// Repeats a call that would block on `events`, or on whichever TLS needs, until it gives a result or the deadline.
template <typename Call>
ssize_t Connection::retry(short events, Call call) {
  while (true) {
    const ssize_t result = call();
    if (result > 0) return result;
    if (tls_) {
      const int error = SSL_get_error(tls_.get(), static_cast<int>(result));
      if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_WANT_WRITE) return -1;
      events = error == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
    } else if (result == 0 || errno != EAGAIN) {
      return -1;
    }
    if (!await(events)) return -1;
  }
}

Result<void> Connection::handshake(SSL_CTX& context) {
  tls_.reset(SSL_new(&context));
  const bool ready = tls_ && SSL_set_fd(tls_.get(), socket_) == 1;
  if (ready && retry(POLLIN, [&] { return SSL_accept(tls_.get()); }) > 0) return {};
  return fail("the TLS handshake failed: {}", timedOut_ ? "it took too long" : takeTlsError());
}

ssize_t Connection::receive(std::span<char> into) {
  return retry(POLLIN, [&]() -> ssize_t {
    return tls_ ? SSL_read(tls_.get(), into.data(), static_cast<int>(into.size()))
                : recv(socket_, into.data(), into.size(), 0);
  });
}

std::size_t Connection::takeUnread(std::span<char> into) {
  const std::size_t count = std::min(into.size(), unread_.size());
  std::copy_n(unread_.begin(), count, into.begin());
  unread_ = unread_.subspan(count);
  return count;
}

ssize_t Connection::read(char* bytes, std::size_t size) {
  headTooLarge_ = headBytesLeft_ == 0;
  if (headTooLarge_) return -1;
  if (unread_.empty()) {
    const ssize_t received = receive(buffer_);
    if (received < 0) return -1;
    unread_ = std::span(buffer_).first(received);
  }
  const std::size_t count = takeUnread({bytes, std::min(size, headBytesLeft_)});
  headBytesLeft_ -= count;
  return static_cast<ssize_t>(count);
}

bool Connection::readBody(std::span<char> body) {
  body = body.subspan(takeUnread(body));
  while (!body.empty()) {
    const ssize_t received = receive(body);
    if (received < 0) return false;
    body = body.subspan(received);
  }
  return true;
}

ssize_t Connection::write(const char* bytes, std::size_t size) {
  return retry(POLLOUT, [&]() -> ssize_t {
    return tls_ ? SSL_write(tls_.get(), bytes, static_cast<int>(size)) : send(socket_, bytes, size, MSG_NOSIGNAL);
  });
}

void Connection::linger() {
  if (tls_ && SSL_is_init_finished(tls_.get()) == 1) SSL_shutdown(tls_.get());
  tls_.reset();
  ::shutdown(socket_, SHUT_WR);
  constexpr std::size_t kDiscardBytes = 1 << 16;
  std::vector<char> discarded(kDiscardBytes);
  while (await(POLLIN) && recv(socket_, discarded.data(), discarded.size(), 0) > 0) {
  }
}

std::string Connection::peer() const {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  std::array<char, NI_MAXHOST> host{};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (getpeername(socket_, generic, &size) == 0) {
    getnameinfo(generic, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  }
  return host.data();
}

}  // namespace ergoguard::http
