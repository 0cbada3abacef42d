#include "base/digest.h"

#include <array>

#include <fmt/format.h>
#include <openssl/evp.h>

namespace ergoguard {

Digester::Digester(std::string_view like)
    : algorithm_(like.starts_with("sha512:")   ? "sha512"
                 : like.starts_with("sha384:") ? "sha384"
                                               : "sha256"),
      context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  EVP_DigestInit(context_.get(), EVP_get_digestbyname(algorithm_));
}

Digester& Digester::add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
  return *this;
}

std::string Digester::finish() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
  unsigned size = 0;
  EVP_DigestFinal(context_.get(), hash.data(), &size);
  return fmt::format("{}:{:02x}", algorithm_, fmt::join(hash.begin(), hash.begin() + size, ""));
}

}  // namespace ergoguard
