#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace ergoguard {

// Hashes content as it passes. The result is "sha256:HEX", unless `like` is a digest by SHA-384 or SHA-512.
class Digester {
 public:
  explicit Digester(std::string_view like = "");
  Digester& add(std::string_view bytes);
  std::string finish();

 private:
  const char* algorithm_;
  std::shared_ptr<evp_md_ctx_st> context_;
};

inline std::string digestOf(std::string_view content, std::string_view like = "") {
  return Digester(like).add(content).finish();
}

// The hexadecimal part alone, which is safe as the name of a file.
inline std::string hexOf(std::string_view digest) { return std::string(digest.substr(digest.find(':') + 1)); }

}  // namespace ergoguard
