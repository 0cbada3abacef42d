#include "policy/exception.h"

#include <algorithm>

#include "base/text.h"

namespace ergoguard::policy {
namespace {

bool allows(const std::vector<std::string>& globs, std::string_view text) {
  return globs.empty() ||
         std::ranges::any_of(globs, [text](const std::string& glob) { return globMatches(glob, text); });
}

// What is excepted for a Deployment or a CronJob is excepted for what it makes.
bool allowsName(const std::vector<std::string>& globs, const kube::Workload& workload) {
  if (allows(globs, workload.name)) return true;
  return workload.controller &&
         (allows(globs, workload.controller->name) || allows(globs, likelyOrigin(workload).name));
}

}  // namespace

const Exception* findException(const std::vector<Exception>& exceptions, std::string_view rule,
                               const kube::Workload& workload, const kube::Container& container,
                               std::chrono::sys_days today) {
  const Exception* expired = nullptr;
  for (const Exception& exception : exceptions) {
    if (!allows(exception.rules, rule) ||
        !allows(exception.namespaces, workload.namespaceName.empty() ? "default" : workload.namespaceName) ||
        !allows(exception.images, container.image) || !allowsName(exception.names, workload))
      continue;
    if (exception.holdsOn(today)) return &exception;
    if (expired == nullptr || expired->until < exception.until) expired = &exception;
  }
  return expired;
}

}  // namespace ergoguard::policy
