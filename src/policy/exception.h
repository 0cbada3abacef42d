#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kube/workload.h"

namespace ergoguard::policy {

// An entry of the config's `exceptions`. Each list holds globs, and one that is empty matches anything.
struct Exception {
  std::vector<std::string> rules;
  std::vector<std::string> namespaces;
  std::vector<std::string> names;
  std::vector<std::string> images;
  std::string reason;
  std::optional<std::chrono::sys_days> until;  // The last day on which it holds.

  bool holdsOn(std::chrono::sys_days day) const { return !until || day <= *until; }
};

// One that matches and holds on `today`, or else one that has expired, or else null.
const Exception* findException(const std::vector<Exception>& exceptions, std::string_view rule,
                               const kube::Workload& workload, const kube::Container& container,
                               std::chrono::sys_days today);

}  // namespace ergoguard::policy
