#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "http/url.h"

namespace ergoguard::http {

// An HTTP proxy for HTTPS, as Go's programs read it from the environment.
struct Proxy {
  Origin origin;
  std::string user;
  std::string password;
  std::vector<std::string> exceptions;  // Hosts, domains, addresses or IPv4 ranges, each with a port or without.

  // Loopback is never reached through it.
  bool serves(const Origin& target) const;
};

// From the values of HTTPS_PROXY and NO_PROXY. An error does not quote them, as the first may hold a password.
Result<std::optional<Proxy>> parseProxy(std::string_view address, std::string_view exceptions);

// The variable in upper case, or else in lower.
std::string proxyVariable(std::string_view name);

}  // namespace ergoguard::http
