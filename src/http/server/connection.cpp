#include "http/server/connection.h"

#include <algorithm>
#include <array>
#include <utility>

#include <httplib.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "http/server/tls.h"

namespace ergoguard::http {
namespace {

// Whether any of `watched` is ready within `time`.
bool pollFor(std::span<pollfd> watched, Clock::duration time) {
  const auto millis = std::max<std::int64_t>(std::chrono::ceil<std::chrono::milliseconds>(time).count(), 0);
  return TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), static_cast<int>(millis))) > 0;
}

std::string peerOf(int socket) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  std::array<char, NI_MAXHOST> host{};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (getpeername(socket, generic, &size) == 0) {
    getnameinfo(generic, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  }
  return host.data();
}

}  // namespace

Connection::Connection(int socket) : socket_(socket), peer_(peerOf(socket)) {}

Connection::~Connection() {
  if (tls_ && SSL_is_init_finished(tls_.get()) == 1) SSL_shutdown(tls_.get());
  ::close(socket_);
}

bool Connection::awaitClient(Clock::duration patience, int interrupt) {
  if (!unread_.empty() || (tls_ && SSL_has_pending(tls_.get()) == 1)) return true;
  // A client that has only just been answered may be sending its next request, and would lose it.
  constexpr Clock::duration kGrace = std::chrono::milliseconds(250);
  std::array<pollfd, 2> watched = {{{socket_, POLLIN, 0}, {interrupt, POLLIN, 0}}};
  waitingSince_ = Clock::now();
  if (!pollFor(std::span(watched).first(1), std::min(kGrace, patience))) pollFor(watched, patience - kGrace);
  waitingSince_ = Clock::time_point::max();
  return watched[0].revents != 0 && fault_ == Fault::None;
}

bool Connection::hungUp() const {
  char first = 0;
  return recv(socket_, &first, 1, MSG_PEEK) <= 0;
}

bool Connection::hasLeft() const {
  std::array<pollfd, 1> watched = {{{socket_, POLLRDHUP, 0}}};
  return pollFor(watched, {});
}

void Connection::allow(Clock::duration time, const Loan* loan) {
  allowed_ = time;
  waited_ = {};
  loan_ = loan;
}

void Connection::evict() {
  fault_ = Fault::InTheWay;
  ::shutdown(socket_, SHUT_RDWR);
}

bool Connection::await(short events) {
  std::array<pollfd, 1> watched = {{{socket_, events, 0}}};
  const Clock::time_point since = waitingSince_ = Clock::now() - waited_;
  while (fault_ == Fault::None && watched[0].revents == 0) {
    const Clock::duration left = allowed_ - waited_;
    pollFor(watched, loan_ != nullptr ? std::min<Clock::duration>(left, kGiveUpInterval) : left);
    waited_ = Clock::now() - since;
    if (waited_ >= allowed_) fault_ = Fault::TimedOut;
    if (loan_ != nullptr && loan_->isRecalled()) fault_ = Fault::InTheWay;
  }
  waitingSince_ = Clock::time_point::max();
  return fault_ == Fault::None;
}

// Repeats a call that would block on `events`, or on whichever TLS needs, until it gives a result or time is up.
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

// OpenSSL sets aside the size that a ClientHello announces, up to 170Ki for nine bytes. Real ones have 2Ki at most.
bool Connection::announcesLargeHello() {
  // A record's type, version and length, and then a message's type and length.
  std::array<unsigned char, 9> start{};
  httplib::set_socket_opt(socket_, SOL_SOCKET, SO_RCVLOWAT, static_cast<int>(start.size()));
  const bool arrived = await(POLLIN);
  httplib::set_socket_opt(socket_, SOL_SOCKET, SO_RCVLOWAT, 1);
  if (!arrived || recv(socket_, start.data(), start.size(), MSG_PEEK) != std::ssize(start)) return false;
  if (start[0] != SSL3_RT_HANDSHAKE || start[5] != SSL3_MT_CLIENT_HELLO) return false;
  const bool splitsTheLength = start[3] == 0 && start[4] < SSL3_HM_HEADER_LENGTH;
  return splitsTheLength || std::cmp_greater(start[6] << 16 | start[7] << 8 | start[8], kUnborrowedBytes);
}

Result<void> Connection::handshake(SSL_CTX& context) {
  if (announcesLargeHello()) return fail("the TLS handshake failed: its first message is too large");
  tls_.reset(SSL_new(&context));
  const bool ready = tls_ && SSL_set_fd(tls_.get(), socket_) == 1;
  if (ready && retry(POLLIN, [&] { return SSL_accept(tls_.get()); }) > 0) return {};
  return fail("the TLS handshake failed: {}", fault_ != Fault::None ? "it took too long" : takeTlsError());
}

ssize_t Connection::receive(std::span<char> into) {
  return retry(POLLIN, [&]() -> ssize_t {
    return tls_ ? SSL_read(tls_.get(), into.data(), static_cast<int>(into.size()))
                : recv(socket_, into.data(), into.size(), 0);
  });
}

std::string_view Connection::readThrough(std::string_view end, std::size_t most) {
  constexpr std::size_t kBlockBytes = 512;
  buffer_.erase(0, buffer_.size() - unread_.size());
  if (buffer_.capacity() > 2 * kBlockBytes) buffer_.shrink_to_fit();
  std::size_t found = buffer_.find(end);
  while (found == std::string::npos && buffer_.size() < most) {
    std::array<char, kBlockBytes> block;
    const ssize_t received = receive(std::span(block).first(std::min(kBlockBytes, most - buffer_.size())));
    if (received < 0) break;
    const std::size_t searched = buffer_.size() - std::min(buffer_.size(), end.size());
    found = buffer_.append(block.data(), received).find(end, searched);
  }
  const std::size_t size = found == std::string::npos ? buffer_.size() : found + end.size();
  unread_ = std::string_view(buffer_).substr(size);
  return {buffer_.data(), size};
}

bool Connection::read(std::span<char> into) {
  const std::size_t buffered = unread_.copy(into.data(), into.size());
  unread_.remove_prefix(buffered);
  for (into = into.subspan(buffered); !into.empty();) {
    const ssize_t received = receive(into);
    if (received < 0) return false;
    into = into.subspan(received);
  }
  return true;
}

bool Connection::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = retry(POLLOUT, [&]() -> ssize_t {
      return tls_ ? SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size()))
                  : send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    });
    if (sent < 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

void Connection::linger() {
  if (tls_ && SSL_is_init_finished(tls_.get()) == 1) SSL_shutdown(tls_.get());
  tls_.reset();
  ::shutdown(socket_, SHUT_WR);
  // With MSG_TRUNC, TCP drops the bytes and needs no buffer.
  while (await(POLLIN) && recv(socket_, nullptr, kMi, MSG_TRUNC) > 0) {
  }
}

}  // namespace ergoguard::http
