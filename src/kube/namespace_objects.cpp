#include "kube/namespace_objects.h"

#include <set>

namespace ergoguard::kube {

std::vector<std::string_view> configMapsOf(const Pod& pod) {
  std::vector<std::string_view> names;
  std::set<std::string_view> seen;
  const auto add = [&](std::string_view name) {
    if (!name.empty() && seen.insert(name).second) names.push_back(name);
  };
  for (const Container& container : pod.containers) {
    for (const EnvFrom& source : container.envFrom) {
      if (source.source == Source::ConfigMap) add(source.object);
    }
    for (const EnvVar& variable : container.env) {
      if (variable.source == Source::ConfigMap) add(variable.object);
    }
  }
  for (const Volume& volume : pod.volumes) add(volume.configMap);
  return names;
}

Pod withDefaults(Pod pod, const std::vector<LimitRange>& ranges) {
  const auto fill = [](std::optional<std::int64_t>& value, std::optional<std::int64_t> fallback) {
    if (!value) value = fallback;
  };
  for (Container& container : pod.containers) {
    Resources& own = container.resources;
    fill(own.cpuRequestMillis, own.cpuLimitMillis);
    fill(own.memoryRequestBytes, own.memoryLimitBytes);
    for (const LimitRange& range : ranges) {
      if (!own.memoryLimitBytes) own.memoryLimitText = range.defaults.memoryLimitText;
      fill(own.cpuLimitMillis, range.defaults.cpuLimitMillis);
      fill(own.memoryLimitBytes, range.defaults.memoryLimitBytes);
      fill(own.cpuRequestMillis, range.defaults.cpuRequestMillis);
      fill(own.memoryRequestBytes, range.defaults.memoryRequestBytes);
    }
  }
  return pod;
}

}  // namespace ergoguard::kube
