#include "kube/workload.h"

#include "base/text.h"

namespace ergoguard::kube {

Resources effectiveResources(const Pod& pod, const Container& container) {
  Resources resources = container.resources;
  if (!resources.cpuLimitMillis) resources.cpuLimitMillis = pod.resources.cpuLimitMillis;
  if (!resources.memoryLimitBytes) {
    resources.memoryLimitBytes = pod.resources.memoryLimitBytes;
    resources.memoryLimitText = pod.resources.memoryLimitText;
  }
  return resources;
}

std::optional<std::string_view> annotation(const Pod& pod, std::string_view key) {
  if (pod.annotations.empty()) return std::nullopt;
  const auto found = pod.annotations.find(std::string("ergoguard.io/").append(key));
  if (found == pod.annotations.end()) return std::nullopt;
  return found->second;
}

std::optional<std::string_view> annotation(const Pod& pod, const Container& container, std::string_view key) {
  if (pod.annotations.empty()) return std::nullopt;
  const auto own = annotation(pod, std::string(key) + "." + container.name);
  return own ? own : annotation(pod, key);
}

std::string describeSource(Source source, std::string_view object) {
  if (source == Source::ConfigMap) return "ConfigMap " + printable(object, 63);
  if (source == Source::Secret) return "Secret " + printable(object, 63);
  return source == Source::Other ? "valueFrom" : "the downward API";
}

}  // namespace ergoguard::kube
