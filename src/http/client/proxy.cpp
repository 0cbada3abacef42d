#include "http/client/proxy.h"

#include <algorithm>

#include <arpa/inet.h>
#include <httplib.h>

#include "base/characters.h"
#include "base/process.h"
#include "base/text.h"

namespace ergoguard::http {
namespace {

bool isInRange(const std::string& host, const std::string& range) {
  const std::size_t slash = range.find('/');
  const std::int64_t bits = parseInteger(std::string_view(range).substr(slash + 1)).value_or(-1);
  in_addr address{};
  in_addr first{};
  return bits >= 0 && bits <= 32 && inet_pton(AF_INET, host.c_str(), &address) == 1 &&
         inet_pton(AF_INET, range.substr(0, slash).c_str(), &first) == 1 &&
         std::uint64_t{ntohl(address.s_addr ^ first.s_addr)} >> (32 - bits) == 0;
}

bool isExcepted(const Origin& target, const std::string& entry) {
  if (contains(entry, "/")) return isInRange(target.host, entry);
  std::string_view name = entry;
  if (const std::string port = fmt::format(":{}", target.port); name.ends_with(port)) name.remove_suffix(port.size());
  if (take(name, "*") && name.empty()) return true;
  const std::string host = lowercase(target.host);
  return name.starts_with('.') ? host.ends_with(name) : host == name || host.ends_with(fmt::format(".{}", name));
}

}  // namespace

bool Proxy::serves(const Origin& target) const {
  return target.tls && !target.isLoopback() &&
         std::ranges::none_of(exceptions, [&](const std::string& entry) { return isExcepted(target, entry); });
}

Result<std::optional<Proxy>> parseProxy(std::string_view address, std::string_view exceptions) {
  address = trim(address);
  if (address.empty()) return std::nullopt;
  take(address, "http://");
  Proxy proxy;
  if (const std::size_t at = address.rfind('@'); at != std::string_view::npos && !contains(address, "://")) {
    std::string_view login = address.substr(0, at);
    proxy.user = httplib::decode_uri_component(std::string(takeWhile(login, [](char c) { return c != ':'; })));
    take(login, ":");
    proxy.password = httplib::decode_uri_component(std::string(login));
    address.remove_prefix(at + 1);
  }
  if (address.ends_with('/')) address.remove_suffix(1);
  const Result<ServerAddress> server = parseServerAddress(fmt::format("http://{}", address));
  if (!server) return fail("HTTPS_PROXY: expected http://[USER:PASSWORD@]HOST[:PORT]");
  proxy.origin = originOf(*server);
  for (const std::string_view entry : split(exceptions, ", ")) proxy.exceptions.push_back(lowercase(entry));
  return proxy;
}

std::string proxyVariable(std::string_view name) {
  const std::string value = environmentValue(std::string(name).c_str());
  return value.empty() ? environmentValue(lowercase(name).c_str()) : value;
}

}  // namespace ergoguard::http
