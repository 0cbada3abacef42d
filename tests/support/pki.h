#pragma once

#include <functional>
#include <memory>
#include <string>

#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/types.h>
#include <openssl/x509v3.h>

namespace ergoguard::http::test {

// A new key, and a certificate for 127.0.0.1 that may sign others.
struct Identity {
  // Without an issuer, it signs itself. `expiry` is in Unix seconds.
  explicit Identity(const std::string& name, const Identity* issuer = nullptr, time_t expiry = 4'000'000'000);

  std::string certificatePem() const;
  std::string keyPem(const char* passphrase = nullptr) const;

  std::shared_ptr<EVP_PKEY> key;
  std::shared_ptr<X509> certificate;
};

inline std::string written(const std::function<void(BIO*)>& write) {
  const std::shared_ptr<BIO> memory(BIO_new(BIO_s_mem()), BIO_free);
  write(memory.get());
  std::string text(BIO_ctrl_pending(memory.get()), '\0');
  BIO_read(memory.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

inline Identity::Identity(const std::string& name, const Identity* issuer, time_t expiry)
    : key(EVP_EC_gen("P-256"), EVP_PKEY_free), certificate(X509_new(), X509_free) {
  X509* made = certificate.get();
  if (issuer == nullptr) issuer = this;
  X509_set_version(made, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(made), 1);
  ASN1_TIME_set(X509_getm_notBefore(made), 0);
  ASN1_TIME_set(X509_getm_notAfter(made), expiry);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
  X509_set_issuer_name(made, X509_get_subject_name(issuer->certificate.get()));
  X509_set_pubkey(made, key.get());
  for (const auto& [id, value] :
       {std::pair(NID_basic_constraints, "CA:TRUE"), {NID_subject_alt_name, "IP:127.0.0.1"}}) {
    X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, nullptr, id, value);
    X509_add_ext(made, extension, -1);
    X509_EXTENSION_free(extension);
  }
  X509_sign(made, issuer->key.get(), EVP_sha256());
}

inline std::string Identity::certificatePem() const {
  return written([&](BIO* out) { PEM_write_bio_X509(out, certificate.get()); });
}

inline std::string Identity::keyPem(const char* passphrase) const {
  return written([&](BIO* out) {
    PEM_write_bio_PrivateKey(out, key.get(), passphrase != nullptr ? EVP_aes_128_cbc() : nullptr, nullptr, 0, nullptr,
                             const_cast<char*>(passphrase));
  });
}

}  // namespace ergoguard::http::test
