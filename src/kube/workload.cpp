#include "kube/workload.h"

#include <algorithm>

#include "base/text.h"

namespace ergoguard::kube {

std::span<const Container> appContainers(const Pod& pod) {
  const auto isInit = [](const Container& container) { return container.role != Role::App; };
  return {std::ranges::partition_point(pod.containers, isInit), pod.containers.end()};
}

Resources effectiveResources(const Pod& pod, const Container& container) {
  Resources resources = container.resources;
  if (!resources.cpuLimitMillis) resources.cpuLimitMillis = pod.resources.cpuLimitMillis;
  if (!resources.memoryLimitBytes) {
    resources.memoryLimitBytes = pod.resources.memoryLimitBytes;
    resources.memoryLimitText = pod.resources.memoryLimitText;
  }
  return resources;
}

std::int64_t memoryVolumeBytes(const Pod& pod, const Container& container) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 50;
  if (container.mounts.empty()) return 0;
  std::int64_t bytes = 0;
  for (const Volume& volume : pod.volumes) {
    if (volume.memoryBytes && std::ranges::count(container.mounts, volume.name, &VolumeMount::volume) > 0)
      bytes = std::min(bytes + std::min(*volume.memoryBytes, kLargest), kLargest);
  }
  return bytes;
}

Owner ownerOfReplicaSet(const Owner& replicaSet, const Pod& pod) {
  for (const auto& [label, kind] :
       {std::pair{"pod-template-hash", "Deployment"}, {"rollouts-pod-template-hash", "Rollout"}}) {
    const auto hash = pod.labels.find(label);
    if (hash == pod.labels.end() || !replicaSet.name.ends_with("-" + hash->second)) continue;
    return {kind, replicaSet.name.substr(0, replicaSet.name.size() - hash->second.size() - 1)};
  }
  return replicaSet;
}

Owner likelyOrigin(const Workload& workload) {
  if (!workload.controller) return {workload.kind, workload.name};
  const Owner& owner = *workload.controller;
  const std::size_t dash = owner.name.find_last_not_of("0123456789");
  if (owner.kind == "Job" && dash < owner.name.size() - 1 && owner.name[dash] == '-')
    return {"CronJob", owner.name.substr(0, dash)};
  return owner.kind == "ReplicaSet" ? ownerOfReplicaSet(owner, workload.pod) : owner;
}

std::optional<std::string_view> annotation(const Pod& pod, std::string_view key) {
  return annotation(pod.annotations, key);
}

std::optional<std::string_view> annotation(const StringMap& annotations, std::string_view key) {
  if (!hasKeyUnder(annotations, kAnnotationPrefix)) return std::nullopt;
  const auto found = annotations.find(std::string(kAnnotationPrefix).append(key));
  if (found == annotations.end()) return std::nullopt;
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
