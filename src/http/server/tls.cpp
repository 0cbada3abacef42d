#include "http/server/tls.h"

#include <ctime>
#include <vector>

#include <fmt/chrono.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

namespace ergoguard::http {
namespace {

using Certificates = std::vector<std::shared_ptr<X509>>;

tl::unexpected<Error> badFile(const File& file, std::string cause) {
  ERR_clear_error();
  return fail(Error{.cause = std::move(cause), .file = file.path});
}

std::shared_ptr<BIO> bytesOf(const File& file) {
  return {BIO_new_mem_buf(file.bytes.data(), static_cast<int>(file.bytes.size())), BIO_free};
}

// Without it, OpenSSL asks on the terminal.
int noPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*user*/) { return -1; }

Result<Certificates> readCertificates(const File& file) {
  const auto pem = bytesOf(file);
  Certificates certificates;
  while (X509* next = PEM_read_bio_X509(pem.get(), nullptr, noPassphrase, nullptr)) {
    certificates.emplace_back(next, X509_free);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return badFile(file, fmt::format("certificate {} is damaged or cut short", certificates.size() + 1));
  }
  if (certificates.empty()) return badFile(file, "holds no PEM certificate");
  ERR_clear_error();
  return certificates;
}

std::chrono::sys_seconds expiryOf(const X509& certificate) {
  std::tm time{};
  ASN1_TIME_to_tm(X509_get0_notAfter(&certificate), &time);
  return std::chrono::sys_seconds(std::chrono::seconds(timegm(&time)));
}

std::shared_ptr<SSL_CTX> newContext() {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  // The API server keeps its connections and resumes no session.
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context.get(), 0);
  // The key exchange gives no more than 128 bits of strength, so the longer keys would only cost time.
  SSL_CTX_set_ciphersuites(context.get(), "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256");
  SSL_CTX_set_options(context.get(), SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_PRIORITIZE_CHACHA);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);  // 34Ki that a waiting connection has no use for.
  SSL_CTX_set_read_ahead(context.get(), 1);
  return context;
}

Result<void> requireClients(SSL_CTX& context, const File& clientCa) {
  return readCertificates(clientCa).map([&](const Certificates& authorities) {
    for (const auto& authority : authorities) {
      X509_STORE_add_cert(SSL_CTX_get_cert_store(&context), authority.get());
      SSL_CTX_add_client_CA(&context, authority.get());
    }
    // An intermediate authority is trusted as it stands, without its root.
    X509_STORE_set_flags(SSL_CTX_get_cert_store(&context), X509_V_FLAG_PARTIAL_CHAIN);
    SSL_CTX_set_verify(&context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  });
}

}  // namespace

Result<Tls> loadTls(const File& chain, const File& key, const File* clientCa) {
  const Result<Certificates> certificates = readCertificates(chain);
  if (!certificates) return fail(certificates.error());
  X509* leaf = certificates->front().get();
  const std::shared_ptr<EVP_PKEY> privateKey(
      PEM_read_bio_PrivateKey(bytesOf(key).get(), nullptr, noPassphrase, nullptr), EVP_PKEY_free);
  if (!privateKey) return badFile(key, "holds no PEM private key without a passphrase");
  if (X509_check_private_key(leaf, privateKey.get()) != 1) {
    return badFile(key, "is not the key of the first certificate in " + chain.path);
  }
  Tls tls{newContext(), expiryOf(*leaf)};
  if (X509_cmp_current_time(X509_get0_notAfter(leaf)) < 0) {
    return badFile(chain, "the certificate expired at " + formatTime(tls.expiry));
  }
  SSL_CTX* context = tls.context.get();
  bool usable = SSL_CTX_use_cert_and_key(context, leaf, privateKey.get(), nullptr, 1) == 1;
  for (std::size_t index = 1; usable && index < certificates->size(); ++index) {
    usable = SSL_CTX_add1_chain_cert(context, (*certificates)[index].get()) == 1;
  }
  if (!usable) return badFile(chain, "cannot be used: " + takeTlsError());
  if (clientCa == nullptr) return tls;
  return requireClients(*context, *clientCa).map([&] { return tls; });
}

std::string takeTlsError() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "the connection was closed";
}

std::string formatTime(std::chrono::sys_seconds time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(time.time_since_epoch().count()));
}

}  // namespace ergoguard::http
