#include "http/server/address.h"

#include "base/text.h"

namespace ergoguard::http {

Result<Address> parseAddress(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const std::int64_t port = colon == std::string_view::npos ? -1 : parseInteger(text.substr(colon + 1)).value_or(-1);
  if (port < 0 || port > 65535 || (!bracketed && contains(host, ":"))) {
    return fail("expected HOST:PORT, such as 127.0.0.1:8443, [::1]:8443 or :8443, found {}", inQuotes(text));
  }
  return Address{std::string(host), static_cast<int>(port)};
}

std::string toString(const Address& address) {
  return fmt::format("{}:{}", contains(address.host, ":") ? "[" + address.host + "]" : address.host, address.port);
}

}  // namespace ergoguard::http
