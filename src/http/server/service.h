#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/units.h"
#include "http/server/refusal.h"
#include "http/server/tls.h"

namespace ergoguard::http {

struct Limits {
  std::size_t connections = 512;  // Each has a thread.
  std::size_t headBytes = 16 * kKi;
  std::size_t bodyBytes = 8 * kMi;  // A review holds two objects of up to 3Mi.
  // Bodies over the first size share the second. Smaller ones, which is nearly all, never wait.
  std::size_t smallBodyBytes = 64 * kKi;
  std::size_t largeBodiesBytes = 16 * kMi;
  // For each of: a new client's first byte, its handshake, a whole request, a whole response.
  std::chrono::milliseconds step = std::chrono::seconds(5);
  // Longer than the API server's 90 s, so that it never sends on a connection that is being closed.
  std::chrono::milliseconds idle = std::chrono::seconds(120);
};

struct Reply {
  std::string body;
  const char* contentType = "text/plain; charset=utf-8";
  int status = 200;
};

// What a listener serves. Its functions are called from many threads.
struct Service {
  using Handler = std::function<tl::expected<Reply, Refusal>(std::string_view body)>;

  std::string method;
  std::map<std::string, Handler, std::less<>> handlers;  // By path.
  std::function<std::shared_ptr<const Tls>()> tls;       // Without it, plain HTTP.
  std::function<void(const Refusal&, const std::string& peer)> onRefusal = [](const Refusal&, const std::string&) {};
  Limits limits;
};

}  // namespace ergoguard::http
