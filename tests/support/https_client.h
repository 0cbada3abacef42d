#pragma once

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <unistd.h>

#include "support/pki.h"

namespace ergoguard::http::test {

struct Answer {
  int status = 0;  // 0 where the connection ended first.
  std::string head;
  std::string body;

  // "404 nothing is served at ..."
  std::string line() const { return std::to_string(status) + " " + body; }
};

std::string post(std::string_view path, std::string_view body);

// A connection to a port of 127.0.0.1 that sends just the bytes it is given. It throws if the server keeps it waiting.
class Client {
 public:
  explicit Client(int port);
  Client(const Client&) = delete;
  ~Client();

  bool connected() const { return connected_; }

  // Whether the handshake succeeds, with a server whose chain leads to `root`.
  bool secure(const Identity& root, const Identity* own = nullptr, int newestVersion = 0);
  std::string serverName() const;

  bool send(std::string_view bytes);
  Answer receive();
  Answer ask(std::string_view request);
  bool hasSomethingWithin(int millis) const;

 private:
  bool fill();

  int socket_;
  bool connected_;
  std::shared_ptr<SSL> tls_;
  std::string unread_;
};

inline std::string post(std::string_view path, std::string_view body) {
  return fmt::format("POST {} HTTP/1.1\r\nHost: a\r\nContent-Length: {}\r\n\r\n{}", path, body.size(), body);
}

inline Client::Client(int port) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
  const timeval patience{.tv_sec = 30};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  connected_ = connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

inline Client::~Client() { close(socket_); }

inline bool Client::secure(const Identity& root, const Identity* own, int newestVersion) {
  const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX_set_security_level(context.get(), 0);  // So that it is the server which refuses an old version.
  SSL_CTX_set_min_proto_version(context.get(), 0);
  SSL_CTX_set_max_proto_version(context.get(), newestVersion);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  X509_STORE_add_cert(SSL_CTX_get_cert_store(context.get()), root.certificate.get());
  if (own != nullptr) SSL_CTX_use_cert_and_key(context.get(), own->certificate.get(), own->key.get(), nullptr, 1);
  tls_.reset(SSL_new(context.get()), SSL_free);
  SSL_set_fd(tls_.get(), socket_);
  const bool secured = SSL_connect(tls_.get()) == 1;
  ERR_clear_error();
  return secured;
}

inline std::string Client::serverName() const {
  std::array<char, 64> name{};
  X509_NAME_get_text_by_NID(X509_get_subject_name(SSL_get0_peer_certificate(tls_.get())), NID_commonName, name.data(),
                            name.size());
  return name.data();
}

inline bool Client::send(std::string_view bytes) {
  return (tls_ ? SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size()))
               : write(socket_, bytes.data(), bytes.size())) == std::ssize(bytes);
}

inline bool Client::fill() {
  std::array<char, 4096> block{};
  errno = 0;
  const ssize_t count =
      tls_ ? SSL_read(tls_.get(), block.data(), block.size()) : read(socket_, block.data(), block.size());
  if (count <= 0 && errno == EAGAIN) throw std::runtime_error("the server neither answered nor hung up");
  ERR_clear_error();
  if (count > 0) unread_.append(block.data(), count);
  return count > 0;
}

inline Answer Client::receive() {
  while (unread_.find("\r\n\r\n") == std::string::npos) {
    if (!fill()) return {};
  }
  Answer answer{std::stoi(unread_.substr(std::string_view("HTTP/1.1 ").size())),
                unread_.substr(0, unread_.find("\r\n\r\n") + 4)};
  constexpr std::string_view kLength = "Content-Length: ";
  const std::size_t at = answer.head.find(kLength);
  const std::size_t size = at == std::string::npos ? 0 : std::stoul(answer.head.substr(at + kLength.size()));
  while (unread_.size() < answer.head.size() + size) {
    if (!fill()) return {};
  }
  answer.body = unread_.substr(answer.head.size(), size);
  unread_.erase(0, answer.head.size() + size);
  return answer;
}

inline Answer Client::ask(std::string_view request) {
  send(request);
  return receive();
}

inline bool Client::hasSomethingWithin(int millis) const {
  pollfd watched{socket_, POLLIN, 0};
  return poll(&watched, 1, millis) > 0;
}

}  // namespace ergoguard::http::test
