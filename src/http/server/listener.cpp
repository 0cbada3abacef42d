#include "http/server/listener.h"

#include <algorithm>
#include <system_error>

#include <httplib.h>
#include <sys/eventfd.h>

#include "http/server/exchange.h"

namespace ergoguard::http {
namespace {

constexpr std::chrono::milliseconds kShortagePause{10};

// cpp-httplib resolves the address and sets up the socket.
struct Binder : httplib::Server {
  Binder() {
    // The default, SO_REUSEPORT, lets a second server take half of the requests in silence.
    set_socket_options([](int socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    set_tcp_nodelay(true);  // Accepted sockets inherit it.
  }

  int socket() const { return svr_sock_; }

  // The port, or -1.
  int bindTo(const std::string& host, int port) {
    if (host.empty()) {
      const int bothFamilies = bindTo("::", port);
      return bothFamilies >= 0 ? bothFamilies : bindTo("0.0.0.0", port);
    }
    stop();  // Makes it forget a bind that failed.
    errno = EADDRNOTAVAIL;
    if (port == 0) return bind_to_any_port(host);
    return bind_to_port(host, port) ? port : -1;
  }
};

// Answers requests until the client leaves, errs or idles. An idle client is let go when `interrupt` is readable.
void converse(const Service& service, Connection& connection, const std::atomic<bool>& closing, int interrupt) {
  const auto turnAway = [&](const Refusal& refusal) {
    service.onRefusal(refusal, connection.peer());
    connection.linger();
  };
  Clock::duration patience = service.limits.step;
  if (service.tls) {
    if (!connection.awaitClient(patience, interrupt) || connection.hungUp()) return;
    connection.allow(patience);
    const Result<void> shaken = connection.handshake(*service.tls()->context);
    if (!shaken) return turnAway({Refusal::Reason::Tls, shaken.error().cause});
  }
  for (; connection.awaitClient(patience, interrupt); patience = service.limits.idle) {
    const auto goesOn = exchange(service, connection, closing);
    if (!goesOn) return turnAway(goesOn.error());
    if (!*goesOn) return;
  }
}

}  // namespace

Result<std::unique_ptr<Listener>> Listener::start(const Address& address, Service service) {
  Binder binder;
  const int port = binder.bindTo(address.host, address.port);
  if (port < 0) {
    const std::string cause = std::generic_category().message(errno);
    return fail("cannot listen on {}: {}", toString(address), cause);
  }
  return std::unique_ptr<Listener>(new Listener(binder.socket(), {address.host, port}, std::move(service)));
}

Listener::Listener(int socket, Address address, Service service)
    : socket_(socket),
      address_(std::move(address)),
      service_(std::move(service)),
      letIdleGo_(eventfd(0, EFD_CLOEXEC)),
      acceptor_([this] { acceptAll(); }) {}

Listener::~Listener() {
  closing_ = true;
  stopping_ = true;
  ::shutdown(socket_, SHUT_RDWR);
  eventfd_write(letIdleGo_, 1);
  acceptor_.join();
  threads_.clear();
  ::close(socket_);
  ::close(letIdleGo_);
}

void Listener::acceptAll() {
  while (!stopping_) {
    try {
      const int socket = accept4(socket_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (socket < 0) throw std::system_error(errno, std::generic_category());
      auto connection = std::make_shared<Connection>(socket);
      makeRoom();
      const std::weak_ptr<Connection> watched = connection;
      threads_.push_back({watched, std::async(std::launch::async, [this, owned = std::move(connection)]() mutable {
                            converse(service_, *std::exchange(owned, nullptr), closing_, letIdleGo_);
                          })});
    } catch (const std::system_error&) {
      std::this_thread::sleep_for(kShortagePause);  // Descriptors or threads ran out, and clients will return them.
    }
  }
}

void Listener::makeRoom() {
  while (true) {
    threads_.remove_if([](const Thread& thread) { return thread.connection.expired(); });
    if (threads_.size() < service_.limits.connections) return;
    const auto waitingSince = [](const Thread& thread) {
      const auto connection = thread.connection.lock();
      return connection ? connection->waitingSince() : Clock::time_point::min();
    };
    const Thread& slowest = *std::ranges::min_element(threads_, {}, waitingSince);
    const bool isTooSlow = waitingSince(slowest) <= Clock::now() - service_.limits.stepWhenFull;
    if (const auto connection = slowest.connection.lock(); connection && isTooSlow) connection->evict();
    if (isTooSlow) {
      slowest.done.wait_for(kShortagePause);
    } else {
      std::this_thread::sleep_for(kShortagePause);
    }
  }
}

}  // namespace ergoguard::http
