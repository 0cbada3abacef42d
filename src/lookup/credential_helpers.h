#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/result.h"

namespace ergoguard::lookup {

// Asks Docker's credential helpers for logins, once for each registry. Thread-safe.
class CredentialHelpers {
 public:
  // An Authorization header, or empty where the helper has no login for the registry.
  Result<std::string> authorizationFor(const std::string& helper, const std::string& registry);

 private:
  std::mutex mutex_;
  std::map<std::string, Result<std::string>> answers_;
};

}  // namespace ergoguard::lookup
