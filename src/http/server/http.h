#pragma once

#include <atomic>
#include <optional>

#include <httplib.h>

#include "http/server/byte_budget.h"
#include "http/server/connection.h"
#include "http/server/service.h"

namespace ergoguard::http {

// Speaks HTTP/1.1 for a service, on connections that it is given. cpp-httplib parses heads and writes responses.
class Http final : public httplib::Server {
 public:
  explicit Http(Service service);

  int listeningSocket() const { return svr_sock_; }

  // Answers requests until the client leaves, errs or idles. Once `closing` is set, each answer is the last.
  // An idle client is let go when `interrupt` is readable. Thread-safe.
  void converse(Connection& connection, const std::atomic<bool>& closing, int interrupt);

 private:
  bool greet(Connection& connection, int interrupt) const;
  bool exchange(Connection& connection, bool last);
  tl::expected<Reply, Refusal> answer(const httplib::Request& request, Connection& connection);
  tl::expected<std::size_t, Refusal> bodySize(const httplib::Request& request) const;
  Refusal whyUnreadable(const Connection& connection, std::string otherwise) const;

  Service service_;
  ByteBudget largeBodies_;
};

}  // namespace ergoguard::http
