#include "http/server/listener.h"

#include <system_error>

#include <sys/eventfd.h>

#include "http/server/http.h"

namespace ergoguard::http {
namespace {

constexpr std::chrono::milliseconds kShortagePause{10};

// The port, or -1.
int bindTo(Http& http, const std::string& host, int port) {
  if (host.empty()) {
    const int bothFamilies = bindTo(http, "::", port);
    return bothFamilies >= 0 ? bothFamilies : bindTo(http, "0.0.0.0", port);
  }
  http.stop();  // Makes it forget a bind that failed.
  errno = EADDRNOTAVAIL;
  if (port == 0) return http.bind_to_any_port(host);
  return http.bind_to_port(host, port) ? port : -1;
}

}  // namespace

Result<std::unique_ptr<Listener>> Listener::start(const Address& address, Service service) {
  const std::size_t maxConnections = service.limits.connections;
  auto http = std::make_unique<Http>(std::move(service));
  const int port = bindTo(*http, address.host, address.port);
  if (port < 0) {
    const std::string cause = std::generic_category().message(errno);
    return fail("cannot listen on {}: {}", toString(address), cause);
  }
  return std::unique_ptr<Listener>(new Listener(std::move(http), {address.host, port}, maxConnections));
}

Listener::Listener(std::unique_ptr<Http> http, Address address, std::size_t maxConnections)
    : http_(std::move(http)),
      address_(std::move(address)),
      maxConnections_(maxConnections),
      letIdleGo_(eventfd(0, EFD_CLOEXEC)),
      acceptor_([this] { acceptAll(); }) {}

Listener::~Listener() {
  closing_ = true;
  stopping_ = true;
  ::shutdown(http_->listeningSocket(), SHUT_RDWR);
  acceptor_.join();
  eventfd_write(letIdleGo_, 1);
  conversations_.clear();
  ::close(http_->listeningSocket());
  ::close(letIdleGo_);
}

void Listener::acceptAll() {
  const auto converse = [this](std::unique_ptr<Connection> connection) {
    http_->converse(*connection, closing_, letIdleGo_);
  };
  while (!stopping_) {
    try {
      const int socket = accept4(http_->listeningSocket(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (socket < 0) throw std::system_error(errno, std::generic_category());
      auto connection = std::make_unique<Connection>(socket);
      makeRoom();
      conversations_.push_back(std::async(std::launch::async, converse, std::move(connection)));
    } catch (const std::system_error&) {
      std::this_thread::sleep_for(kShortagePause);  // Descriptors or threads ran out, and clients will return them.
    }
  }
}

void Listener::makeRoom() {
  const auto isFull = [&] {
    conversations_.remove_if([](const std::future<void>& conversation) {
      return conversation.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    return conversations_.size() >= maxConnections_;
  };
  if (!isFull()) return;
  eventfd_write(letIdleGo_, 1);
  while (isFull()) std::this_thread::sleep_for(kShortagePause);
  eventfd_t raised = 0;
  eventfd_read(letIdleGo_, &raised);
}

}  // namespace ergoguard::http
