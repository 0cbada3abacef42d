#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace ergoguard::http {

struct ServerAddress {
  std::string scheme;     // "https", "http", or empty where none is written.
  std::string authority;  // "host" or "host:port", in lower case.

  bool operator==(const ServerAddress&) const = default;
};

// "[SCHEME://]HOST[:PORT]", where HOST is a name, an IPv4 address, or an IPv6 address in brackets.
Result<ServerAddress> parseServerAddress(std::string_view text);

}  // namespace ergoguard::http
