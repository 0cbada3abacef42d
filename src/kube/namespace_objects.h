#pragma once

#include <map>
#include <memory>
#include <string>

#include "kube/workload.h"

namespace ergoguard::kube {

// The data of the ConfigMaps that could be read, by name. An empty one stands for one known not to exist.
using ConfigMaps = std::map<std::string, std::shared_ptr<const StringMap>, std::less<>>;

// The same for Secrets, whose keys alone are ever known. Each value is kUnreadable.
using SecretKeys = ConfigMaps;

// The ConfigMaps that a Pod's containers take variables from or mount, each once, as views into the Pod.
std::vector<std::string_view> configMapsOf(const Pod& pod);

// What a LimitRange gives to a container that names no limit or request of its own.
struct LimitRange {
  std::string name;
  Resources defaults;

  bool operator==(const LimitRange&) const = default;
};

// The Pod as the API server will store it: a missing request takes the limit, and the ranges fill what is left.
Pod withDefaults(Pod pod, const std::vector<LimitRange>& ranges);

}  // namespace ergoguard::kube
