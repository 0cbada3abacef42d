#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace ergoguard::http {

struct Address {
  std::string host;  // Empty for every interface.
  int port = 0;      // 0 for any free one.
};

// "127.0.0.1:8443", "[::1]:8443" or ":8443".
Result<Address> parseAddress(std::string_view text);

std::string toString(const Address& address);

}  // namespace ergoguard::http
