#include "http/server_address.h"

#include "base/characters.h"
#include "base/text.h"

namespace ergoguard::http {
namespace {

bool isAuthority(std::string_view text) {
  if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos && !text.ends_with(']')) {
    const std::int64_t port = parseInteger(text.substr(colon + 1)).value_or(0);
    if (port < 1 || port > 65535) return false;
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']'))
    return madeOf(text.substr(1, text.size() - 2), "0123456789abcdef:.");
  return madeOf(text, "abcdefghijklmnopqrstuvwxyz0123456789.-_");
}

}  // namespace

Result<ServerAddress> parseServerAddress(std::string_view text) {
  if (contains(text, "@")) return fail("expected HOST or HOST:PORT, with no user or password");
  ServerAddress address{.authority = lowercase(text)};
  for (const std::string scheme : {"https", "http"}) {
    if (!address.scheme.empty() || !address.authority.starts_with(scheme + "://")) continue;
    address = {scheme, address.authority.substr(scheme.size() + 3)};
  }
  if (address.authority.ends_with('/')) address.authority.pop_back();
  if (isAuthority(address.authority)) return address;
  return fail("expected HOST or HOST:PORT, with no path or wildcard, found {}", inQuotes(text));
}

}  // namespace ergoguard::http
