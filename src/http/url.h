#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "http/server_address.h"

namespace ergoguard::http {

struct Origin {
  bool tls = true;
  std::string host;  // An IPv6 address has no brackets. A path names a Unix socket.
  int port = 443;

  bool isLoopback() const;
  bool operator==(const Origin&) const = default;
};

struct Url {
  Origin origin;
  std::string target;  // The path and the query, exactly as they are sent.
};

// HTTPS, unless the address says http://.
Origin originOf(const ServerAddress& address);

// Where a Location header or a token realm leads from `base`. Nothing if that is no plain HTTP or HTTPS URL.
std::optional<Url> resolve(const Url& base, std::string_view reference);

}  // namespace ergoguard::http
