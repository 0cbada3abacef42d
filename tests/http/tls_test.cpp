#include "http/server/tls.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/pki.h"

namespace ergoguard::http::test {
namespace {

TEST(Tls, FilesAreTakenAsPeopleSaveThemAndBadOnesAreNamed) {
  const Identity server("server");
  const Identity other("other");
  const Identity expired("expired", nullptr, 1'000'000'000);
  const std::string certificate = server.certificatePem();
  const std::string key = server.keyPem();
  const auto windows = [](const std::string& text) { return "\xef\xbb\xbf" + replaceAll(text, "\n", "\r\n"); };
  const struct {
    std::string chain, key, clientCa, expected;
  } cases[] = {
      {certificate, key, certificate, "2096-10-02T07:06:40Z"},
      {windows(certificate), windows(key), windows(certificate), "2096-10-02T07:06:40Z"},
      {key + certificate, certificate + key, "# ours\n" + certificate, "2096-10-02T07:06:40Z"},
      {"", key, certificate, "tls.crt: holds no PEM certificate"},
      {key, certificate, certificate, "tls.crt: holds no PEM certificate"},
      {certificate + certificate.substr(0, 200), key, certificate, "tls.crt: certificate 2 is damaged or cut short"},
      {certificate, "", certificate, "tls.key: holds no PEM private key without a passphrase"},
      {certificate, server.keyPem("secret"), certificate, "tls.key: holds no PEM private key without a passphrase"},
      {other.certificatePem() + certificate, key, certificate,
       "tls.key: is not the key of the first certificate in tls.crt"},
      {expired.certificatePem(), expired.keyPem(), certificate,
       "tls.crt: the certificate expired at 2001-09-09T01:46:40Z"},
      {certificate, key, "", "ca.crt: holds no PEM certificate"},
  };
  for (const auto& files : cases) {
    const File clientCa{"ca.crt", files.clientCa};
    const Result<Tls> tls = loadTls({"tls.crt", files.chain}, {"tls.key", files.key}, &clientCa);
    EXPECT_EQ(tls ? formatTime(tls->expiry) : describe(tls.error()), files.expected);
  }
}

}  // namespace
}  // namespace ergoguard::http::test
