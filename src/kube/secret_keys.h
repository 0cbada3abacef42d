#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "kube/workload.h"

namespace ergoguard::kube {

struct SecretOutline {
  std::string name;
  StringMap keys;  // As in SecretKeys.
};

// From a Secret, or a SealedSecret or ExternalSecret that makes one. Nothing where the object does not list all its
// keys.
std::optional<SecretOutline> readSecretOutline(const Json& object);

}  // namespace ergoguard::kube
