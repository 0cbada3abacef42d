#include "http/client/proxy.h"

#include <gmock/gmock.h>

namespace ergoguard::http {
namespace {

bool isProxied(std::string_view url, std::string_view exceptions) {
  return parseProxy("proxy.example:3128", exceptions).value().value().serves(originOf(parseServerAddress(url).value()));
}

TEST(Proxy, ServesWhatNoExceptionNames) {
  for (const char* exceptions : {"", "ample.com", ".registry.example.com", "example.com:5000", "10.0.0.0/8"})
    EXPECT_TRUE(isProxied("https://registry.example.com", exceptions)) << exceptions;
  for (const char* exceptions : {"*", "example.com", ".example.com", "*.example.com", "a, EXAMPLE.com:443"})
    EXPECT_FALSE(isProxied("https://registry.example.com", exceptions)) << exceptions;
  EXPECT_FALSE(isProxied("https://10.96.0.1", "10.96.0.0/12"));
  EXPECT_TRUE(isProxied("https://10.112.0.1", "10.96.0.0/12"));
  EXPECT_FALSE(isProxied("https://127.0.0.1:5000", ""));
}

TEST(Proxy, DecodesItsLoginAndNeverQuotesIt) {
  const Proxy proxy = parseProxy("http://ci:p%40ss@proxy.example:3128/", "").value().value();
  EXPECT_EQ(proxy.user, "ci");
  EXPECT_EQ(proxy.password, "p@ss");
  EXPECT_EQ(proxy.origin.port, 3128);
  EXPECT_EQ(parseProxy("socks5://ci:secret@proxy.example", "").error().cause,
            "HTTPS_PROXY: expected http://[USER:PASSWORD@]HOST[:PORT]");
}

}  // namespace
}  // namespace ergoguard::http
