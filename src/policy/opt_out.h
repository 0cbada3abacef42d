#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kube/workload.h"

namespace ergoguard::policy {

// What a container's annotations ask to be spared. The config decides whether that counts.
struct OptOut {
  // From the lists for all containers and for this one; views into the annotations.
  std::vector<std::string_view> rules;
  bool injection = false;
  std::optional<std::string> fault;
};

OptOut readOptOut(const kube::Pod& pod, const kube::Container& container);

// Adds the rules that ergoguard.io/ignore names in `annotations`.
void addIgnoredRules(const kube::StringMap& annotations, const kube::Container& container, OptOut& optOut);

}  // namespace ergoguard::policy
