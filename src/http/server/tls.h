#pragma once

#include <chrono>
#include <memory>
#include <string>

#include <openssl/types.h>

#include "base/result.h"
#include "base/watched_files.h"

namespace ergoguard::http {

// All that a handshake needs. A reload makes a whole new one, so no handshake sees half of a change.
struct Tls {
  std::shared_ptr<SSL_CTX> context;
  std::chrono::sys_seconds expiry;
};

// From PEM files: the serving certificate followed by its chain, and its key. With `clientCa`, every client must show a
// certificate that one of those authorities signed.
Result<Tls> loadTls(const File& chain, const File& key, const File* clientCa);

// OpenSSL's reason for this thread's failure, which it then forgets.
std::string takeTlsError();

// RFC 3339, in UTC.
std::string formatTime(std::chrono::sys_seconds time);

}  // namespace ergoguard::http
